"""Which SQL loses data. Every statement here is data for the analyser."""

import pytest

from repolaw.actions.shell.sql import erases


@pytest.mark.parametrize("end", ["COMMIT", "ROLLBACK"])
def test_a_rollback_undoes_nothing_once_the_transaction_has_ended(end):
    assert erases(f"BEGIN; SELECT 1; {end}; DELETE FROM orders; ROLLBACK;")


def test_a_rollback_undoes_a_second_transaction():
    assert not erases("BEGIN; SELECT 1; COMMIT; BEGIN; DELETE FROM orders; ROLLBACK;")
