"""A series in a library of Kodi's or Jellyfin's."""

import json

from storycut import summarize_series
from tests.engine.library.nfos import write_nfo
from tests.engine.series.shows import mark, write_show


def test_with_no_limit_a_recap_stops_where_the_library_says(tmp_path):
    files = sorted(write_show(tmp_path).iterdir())
    for file, state in zip(files, ({"playcount": 1}, {"resume": 60}, {}, {}), strict=True):
        write_nfo(file, **state)
    recap = summarize_series(tmp_path, duration=900)
    assert (recap.request.through, recap.request.until_time) == ("S01E02", 60)
    assert 40 < max(clip.end for clip in recap.clips if clip.episode == "S01E02") <= 60
    assert mark(3) not in json.dumps(recap.to_dict())
    assert "1:00 in S01E02" in recap.all_notes[0]
    assert "--through S01E04" in recap.all_notes[0]

    whole = summarize_series(tmp_path, through="S01E04")
    assert (len(whole.episodes), whole.request.until_time) == (4, None)


def test_nfo_files_with_no_play_count_change_nothing(tmp_path):
    files = sorted(write_show(tmp_path).iterdir())
    plain = summarize_series(tmp_path, duration=60)
    files[0].with_suffix(".nfo").write_bytes("░▒▓ GROUP ▓▒░\n".encode("cp437") * 30)
    files[1].with_suffix(".nfo").write_text("<episodedetails><playcount>1</playcount><pl")
    write_nfo(files[2], plot="Ada hides the ledger at the mill.", playcount=0)
    files[3].with_suffix(".nfo").mkdir()
    assert summarize_series(tmp_path, duration=60).to_dict() == plain.to_dict()
