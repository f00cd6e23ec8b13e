import pytest

from grader.classroom.gradebook.lti_platforms import Platform, add_platform


@pytest.fixture
def platform_id(connection):
    url = "https://lms.invalid"
    return add_platform(connection, Platform(url, "client", url, url, url, url)).id
