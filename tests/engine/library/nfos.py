"""Writing .nfo files as Kodi and Jellyfin do."""

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes" ?>\n'


def record(kind="episodedetails", resume=None, **fields):
    lines = [f"  <{name}>{value}</{name}>" for name, value in fields.items()]
    if resume is not None:
        lines.append(f"  <resume><position>{resume:f}</position><total>2600</total></resume>")
    return "\n".join([f"<{kind}>", *lines, f"</{kind}>\n"])


def write_nfo(beside, kind="episodedetails", **fields):
    beside.with_suffix(".nfo").write_text(DECLARATION + record(kind, **fields), "utf-8")
