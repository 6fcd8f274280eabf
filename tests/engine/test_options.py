import pytest

from storycut.engine.options import options_of, read_options
from storycut.engine.recap import ExportOptions, Request


@pytest.mark.parametrize("limit", [{}, {"until_time": 0.0}, {"until_turning_point": 3}])
def test_options_give_back_the_request_that_they_came_from(limit):
    request, how = Request(ratio=0.3, narrate=True, **limit), ExportOptions("Title", height=480)
    assert read_options(options_of(request, how)) == (request, how)
