from alembic.script import ScriptDirectory
from nbgrader.dbutil import ALEMBIC_DIR

from autograder.store.schema import latest_revision


def test_a_new_gradebook_is_stamped_as_alembic_would():
    assert latest_revision() == ScriptDirectory(ALEMBIC_DIR).get_current_head()
