import json
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from storycut.base.errors import FileError
from storycut.media.cutting import Range, cut_video
from storycut.media.probe import truncated_at
from storycut.media.soundtrack import Soundtrack, VoiceOver
from storycut.media.timeline import WRITERS, Marker, Shot, build_timeline, timeline_notes
from tests.videos import ffmpeg, frame_numbers, make_video

FILM, NTSC = Fraction(24000, 1001), Fraction(30000, 1001)
ADAPTERS = {".otio": "otio_json", ".edl": "cmx_3600", ".xml": "fcp_xml"}
CLIMAX = Marker("Climax", "RED")
# Edges on a frame, just past one, and on Matroska's rounded times.
SHOTS = [Shot("A", 0.0, 0.5006), Shot("B", 1.001, 1.46, (CLIMAX,)), Shot("C", 2.0023, 2.961)]
SOURCES = {
    "23.976": ("a.mov", FILM, "01:00:00:00", 86400),
    "25": ("a.mov", Fraction(25), "10:00:00:00", 900000),
    "29.97": ("a.mov", NTSC, "01:00:00:00", 108000),
    "29.97 drop-frame": ("a.mov", NTSC, "01:00:58;00", 109632),
    "23.976 in milliseconds": ("a.mkv", FILM, None, 0),
}


@pytest.fixture(scope="module", params=SOURCES)
def source(request, tmp_path_factory):
    """A video, its rate and timecode, and the frames of it that the cutter keeps."""
    name, rate, timecode, start = SOURCES[request.param]
    video = tmp_path_factory.mktemp("timeline") / name
    make_video(video, 4, rate=rate, timecode=timecode)
    cut_video(video, [Range(shot.start, shot.end) for shot in SHOTS], video.with_name("cut.mp4"))
    return video, rate, start, frame_numbers(video.with_name("cut.mp4"))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    video = tmp_path_factory.mktemp("timeline") / "R&D é #1.mp4"
    make_video(video, 4)
    return video


def read_back(timeline, suffix):
    otio = pytest.importorskip("opentimelineio")  # it has no wheels for the newest Python
    options = {"rate": float(timeline.rate)} if suffix == ".edl" else {}
    return otio.adapters.read_from_string(WRITERS[suffix](timeline), ADAPTERS[suffix], **options)


@pytest.mark.parametrize("suffix", [".otio", ".edl", ".xml"])
def test_reads_back_to_the_frames_that_the_cutter_keeps(source, suffix):
    video, rate, start, kept = source
    result = read_back(build_timeline("Recap", video, SHOTS), suffix)
    assert result.audio_tracks()
    for track in result.tracks:
        ranges = [clip.source_range for clip in track]
        assert [r.start_time.rate for r in ranges] == pytest.approx([float(rate)] * 3)
        frames = [
            round(r.start_time.value) + n for r in ranges for n in range(round(r.duration.value))
        ]
        assert frames == [start + frame for frame in kept]
    assert [[m.name for m in clip.markers] for clip in result.video_tracks()[0]] == [
        [],
        ["Climax"],
        [],
    ]


def test_fcpxml_holds_the_frames_that_the_cutter_keeps(source):
    """Read exactly: OpenTimelineIO's FCPXML reader takes 23.976 for 23 and rounds times down."""
    video, rate, start, kept = source
    root = ElementTree.fromstring(WRITERS[".fcpxml"](build_timeline("Recap", video, SHOTS)))

    def frames(element, name):
        exact = Fraction(element.get(name).removesuffix("s")) * rate
        assert exact.denominator == 1
        return int(exact)

    assert frames(root.find("resources/format"), "frameDuration") == 1
    assert frames(root.find("resources/asset"), "start") == start
    played = []
    for clip in root.iter("asset-clip"):
        assert frames(clip, "offset") == len(played)
        played += [frames(clip, "start") + n for n in range(frames(clip, "duration"))]
    assert played == [start + frame for frame in kept]


def test_drop_frame_is_in_the_source_times_and_the_cut_starts_at_zero(tmp_path):
    make_video(tmp_path / "a.mov", 4, rate=NTSC, timecode="01:00:58;00")
    timeline = build_timeline("Recap", tmp_path / "a.mov", [Shot("A", 1.001, 3.003)])
    edl = WRITERS[".edl"](timeline).splitlines()
    assert edl[1] == "FCM: DROP FRAME"
    assert edl[3] == "001  AX       AA/V  C        01:00:59;00 01:01:01;02 00:00:00;00 00:00:02;00"
    xml = ElementTree.fromstring(WRITERS[".xml"](timeline))
    assert xml.findtext(".//file/timecode/string") == "01:00:58;00"
    assert xml.findtext("sequence/timecode/frame") == "0"
    assert xml.findtext("sequence/media/video/format/samplecharacteristics/width") == "160"
    items = {item.get("id") for item in xml.iter("clipitem")}
    assert {link.text for link in xml.iter("linkclipref")} == items


def test_handles_stop_at_the_ends_of_the_file_and_meet_halfway(plain):
    shots = [Shot("A", 0.2, 1.0), Shot("B", 1.4, 2.0, (CLIMAX,)), Shot("C", 3.6, 3.8)]
    clips = read_back(build_timeline("Recap", plain, shots, handles=0.4), ".otio").video_tracks()[0]
    ranges = [clip.source_range for clip in clips]
    found = [(r.start_time.value, r.end_time_exclusive().value) for r in ranges]
    assert found == [(0, 30), (30, 60), (80, 100)]
    assert clips[1].markers[0].marked_range.start_time.value == 35


@pytest.mark.parametrize("suffix", ADAPTERS)
def test_names_stay_text(plain, suffix):
    name = '<b>&"\x00\x1b\n002  AX V C 00:00:00:00 00:00:01:00\u2028'
    timeline = build_timeline(name, plain, [Shot(name, 1, 2)])
    (clip,) = read_back(timeline, suffix).video_tracks()[0]
    if suffix == ".edl":
        assert clip.name == plain.name
    else:
        assert clip.name == '<b>&" 002 AX V C 00:00:00:00 00:00:01:00'
        target = str(plain) if suffix == ".otio" else "/R%26D%20%C3%A9%20%231.mp4"
        assert clip.media_reference.target_url.endswith(target)


@pytest.mark.parametrize("suffix", ADAPTERS)
def test_a_silent_video_has_no_audio_track(tmp_path, suffix):
    make_video(tmp_path / "a.mp4", 2, audio=())
    result = read_back(build_timeline("Recap", tmp_path / "a.mp4", [Shot("A", 0, 1)]), suffix)
    assert [track.kind for track in result.tracks] == ["Video"]


def test_fcpxml_keeps_names_as_text_and_a_silent_video_silent(tmp_path):
    video = make_video(tmp_path / "R&D é.mp4", 2, audio=())
    timeline = build_timeline("Recap", video, [Shot('<b>&"\x00', 0, 1)])
    root = ElementTree.fromstring(WRITERS[".fcpxml"](timeline))
    assert [clip.get("name") for clip in root.find(".//spine")] == ['<b>&"']
    assert root.find("resources/asset").get("src").endswith("/R%26D%20%C3%A9.mp4")
    assert root.find("resources/asset").get("hasAudio") != "1"


@pytest.fixture(scope="module")
def mixed(plain):
    """Shots of two videos, out of order and overlapping, with narration and music."""
    other = make_video(
        plain.with_name("b.mov"), 4, rate=FILM, timecode="01:00:00:00", audio=("5.1",)
    )
    voice, music = plain.with_name("voice.wav"), plain.with_name("music.flac")
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.8", voice)
    ffmpeg("-f", "lavfi", "-i", "sine=d=3", "-ac", 2, music)
    shots = [Shot("A", 2, 4), Shot("B", 1.001, 2.002, video=other), Shot("C", 1, 3)]
    sound = Soundtrack((VoiceOver(voice, 2.4, "She <waits>."),), music=music)
    return build_timeline("Recap", plain, shots, soundtrack=sound)


@pytest.mark.parametrize("suffix", ADAPTERS)
def test_each_shot_refers_to_its_own_video_and_narration_has_its_own_track(mixed, suffix):
    result = read_back(mixed, suffix)
    clips = list(result.video_tracks()[0])
    names = [c.name if suffix == ".edl" else c.media_reference.target_url for c in clips]
    assert [name[-4:] for name in names] == [".mp4", ".mov", ".mp4"]
    start = clips[1].source_range.start_time
    if suffix == ".xml":  # at the sequence's rate, in which the timecode's hour lasts 3603.6 s
        assert start.to_seconds() == pytest.approx(3601 * 1.001, abs=0.04)
    else:
        assert start.value / round(start.rate) == 3601
    assert [c.duration().to_seconds() for c in clips] == pytest.approx([2, 1, 2], abs=0.045)
    tracks = [list(track.find_clips()) for track in result.tracks]
    ((voice,),) = [own for own in tracks if own[0].name in ("She <waits>.", "voice.wav")]
    placed = voice.transformed_time(voice.source_range.start_time, result.tracks)
    assert (placed.to_seconds(), voice.duration().to_seconds()) == pytest.approx(
        (2.4, 0.8), abs=0.045
    )
    assert [c.duration().to_seconds() for c in tracks[-1]] == [3, 2]


def test_otio_is_plain_json_with_each_video(mixed):
    clips = json.loads(WRITERS[".otio"](mixed))["tracks"]["children"][0]["children"]
    assert [clip["source_range"]["start_time"]["value"] for clip in clips] == [50, 86424, 25]
    targets = [clip["media_references"]["DEFAULT_MEDIA"]["target_url"] for clip in clips]
    assert targets == [str(event.media.path) for event in mixed.events]


@pytest.mark.parametrize("rate", [FILM, Fraction(12), Fraction(60)])
def test_xml_counts_every_clip_at_the_sequence_s_rate(rate, plain, tmp_path):
    other = make_video(tmp_path / "b.mp4", 4, rate=rate, size=(64, 32))
    shots = [Shot("A", 0, 4), Shot("B", 3, 4, (CLIMAX,), video=other)]
    root = ElementTree.fromstring(WRITERS[".xml"](build_timeline("Recap", plain, shots, 0.5)))
    items = [item for item in root.iter("clipitem") if item.findtext("name") == "B"]
    assert len(items) == 3
    for item in items:
        first, stop, start, end, length = (
            int(item.findtext(name)) for name in ("in", "out", "start", "end", "duration")
        )
        assert (item.findtext("rate/timebase"), item.findtext("rate/ntsc")) == ("25", "FALSE")
        assert (first / 25, stop / 25) == pytest.approx((2.5, 4), abs=0.045)
        assert stop - first == end - start and stop <= length
    assert int(items[0].findtext("marker/in")) / 25 == pytest.approx(3, abs=0.045)
    assert items[0].findtext("file/rate/timebase") == str(round(rate))


def test_fcpxml_has_each_video_s_format_and_hangs_narration_from_its_shot(mixed):
    root = ElementTree.fromstring(WRITERS[".fcpxml"](mixed))
    resources = {element.get("id"): element for element in root.find("resources")}
    clips = list(root.find(".//spine"))
    rates = [resources[clip.get("format")].get("frameDuration") for clip in clips]
    assert rates == ["1/25s", "1001/24000s", "1/25s"]
    assert resources[clips[1].get("ref")].get("src").endswith("/b.mov")
    voice = clips[1].find("asset-clip[@lane='-1']")
    assert resources[voice.get("ref")].get("src").endswith("/voice.wav")
    offset, start = Fraction(voice.get("offset")[:-1]), Fraction(clips[1].get("start")[:-1])
    assert offset - start == Fraction(2, 5)


def test_narration_stays_with_its_shot_when_handles_are_added(mixed, plain):
    sound = Soundtrack((VoiceOver(plain.with_name("voice.wav"), 1.2),))
    timeline = build_timeline(
        "Recap", plain, [Shot("A", 0.4, 1.4), Shot("B", 2.4, 3.4)], 0.4, sound
    )
    assert timeline.lanes[0].events[0].record_in == 45 + 10 + 5


def test_handles_stay_within_a_shot_s_bounds(plain):
    shots = [Shot("B", 2.4, 3, bounds=(2.2, 3.2)), Shot("A", 0.6, 1, bounds=(0, 1))]
    events = build_timeline("Recap", plain, shots, handles=0.4).events
    assert [(e.source_in, e.source_in + e.frames) for e in events] == [(55, 80), (5, 25)]


def test_premiere_gets_every_sound_track_with_stereo_as_stereo(tmp_path):
    audio, languages = ("stereo", "mono", "stereo"), ("eng", "eng", "fra")
    video = make_video(tmp_path / "a.mov", 1, audio=audio, languages=languages)
    root = ElementTree.fromstring(
        WRITERS[".xml"](build_timeline("Recap", video, [Shot("A", 0, 1)]))
    )
    tracks = root.findall("sequence/media/audio/track")
    assert [track.get("premiereTrackType") for track in tracks] == [
        *["Stereo"] * 2,
        "Mono",
        *["Stereo"] * 2,
    ]
    assert [track.findtext("clipitem/sourcetrack/trackindex") for track in tracks] == list("12345")
    assert [track.findtext("clipitem/enabled") for track in tracks] == ["TRUE"] * 3 + ["FALSE"] * 2
    assert [count.text for count in root.iter("channelcount")] == ["2", "1", "2"]


@pytest.mark.parametrize(("field", "order"), [("tff", "upper"), ("bff", "lower")])
def test_the_field_order_is_given(field, order, plain, tmp_path):
    ffmpeg(
        "-i", plain, "-t", 1, "-vf", f"setfield={field}", "-flags", "+ildct+ilme", tmp_path / "a.ts"
    )
    timeline = build_timeline("Recap", tmp_path / "a.ts", [Shot("A", 0, 1)])
    assert f'fieldOrder="{order} first"' in WRITERS[".fcpxml"](timeline)
    assert f"<fielddominance>{order}<" in WRITERS[".xml"](timeline)


def test_notes_on_what_an_editor_cannot_open(plain, mixed, tmp_path):
    timeline = build_timeline("Recap", make_video(tmp_path / "a.mkv", 1), [Shot("A", 0, 1)])
    assert "cannot open .mkv" in timeline_notes(timeline, ".fcpxml")[0]
    assert timeline_notes(mixed, ".xml") == ()
    assert "one frame rate" in timeline_notes(mixed, ".edl")[0]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_truncated_video_gets_no_timeline_past_its_end(name, tmp_path):
    video = tmp_path / name
    ffmpeg(
        "-i", make_video(tmp_path / "whole.mp4", 12), "-c", "copy", "-movflags", "faststart", video
    )
    assert truncated_at(video) is None
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    with pytest.raises(FileError, match=f"{name}: is incomplete"):
        build_timeline("Recap", video, [Shot("A", 1, 2), Shot("B", 9, 10)])
    (event,) = build_timeline("Recap", video, [Shot("A", 1, 2)], handles=10).events
    assert 100 < event.frames < 160


@pytest.fixture(scope="module")
def split(plain):
    """B's sound starts 10 frames early and ends 5 late, which is all that its bounds allow."""
    shots = [Shot("A", 0, 1, gain=-6), Shot("B", 2, 2.6, bounds=(0, 2.8), lead=0.4, trail=0.4)]
    return build_timeline("Recap", plain, [*shots, Shot("C", 3, 4, gain=15)])


@pytest.mark.parametrize("suffix", ADAPTERS)
def test_a_split_edit_moves_only_the_sound_s_cut(split, suffix):
    def edges(track):
        ranges = ((clip.range_in_parent(), clip.source_range) for clip in track)
        return [(r.start_time.value, s.start_time.value, s.duration.value) for r, s in ranges]

    result = read_back(split, suffix)
    assert edges(result.video_tracks()[0]) == [(0, 0, 25), (25, 50, 15), (40, 75, 25)]
    assert result.audio_tracks()
    for track in result.audio_tracks():
        assert edges(track) == [(0, 0, 15), (15, 40, 30), (45, 80, 20)]


def test_fcpxml_has_split_edits_and_gains(split):
    clips = list(ElementTree.fromstring(WRITERS[".fcpxml"](split)).find(".//spine"))
    assert [(clip.get("audioStart"), clip.get("audioDuration")) for clip in clips] == [
        ("0s", "15/25s"),
        ("40/25s", "30/25s"),
        ("80/25s", "20/25s"),
    ]
    gains = [[each.get("amount") for each in clip.iter("adjust-volume")] for clip in clips]
    assert gains == [["-6.0dB"], [], ["15.0dB"]]


def test_each_format_has_the_gains_as_its_editors_write_them(split):
    result = read_back(split, ".otio")
    effects = [clip.effects for clip in result.audio_tracks()[0]]
    volumes = [[e.metadata["Resolve_OTIO"]["Parameters"][0] for e in own] for own in effects]
    assert [[volume["Parameter Value"] for volume in own] for own in volumes] == [[-6], [], [15]]
    assert "* AUDIO LEVEL AT 00:00:03:05 IS 15.00 DB  (REEL AX A2)" in WRITERS[".edl"](split)
    track = ElementTree.fromstring(WRITERS[".xml"](split)).find("sequence/media/audio/track")
    levels = [item.findtext("filter/effect/parameter/value") for item in track.iter("clipitem")]
    assert levels == ["0.50119", None, "3.98107"]
    assert "at most +12 dB" in timeline_notes(split, ".xml")[0]


def test_a_handle_counts_towards_a_split_edit(plain):
    shots = [Shot("A", 0, 1), Shot("B", 3, 3.6, lead=0.4)]
    leads = [build_timeline("Recap", plain, shots, h).events[1].lead for h in (0, 0.2, 0.6)]
    assert leads == [10, 5, 0]
