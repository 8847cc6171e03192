from docs.tools.interface import faults_of, undocumented


def test_every_public_argument_is_documented():
    assert undocumented() == []


def test_a_missing_argument_and_a_wrong_default_are_noticed():
    def function(size=2, name="a", other=None):
        """Do something.

        # Parameters

        size : `int`, optional (default = `1`)
            The size.
        name : `str`, optional (default = `"a"`)
            The name.
        """

    wrong, missing = faults_of(function, function)
    assert "default of `size` is `2`" in wrong and "`other` is not documented" in missing
