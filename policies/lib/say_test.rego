package chartguard.lib.say_test

import data.chartguard.lib.sample
import data.chartguard.lib.say

test_a_declared_step_is_an_error if {
	say.grade(sample.install) == "error"
	say.refused(sample.install) == "the install fails"
}

test_a_later_upgrade_is_a_warning if {
	later := object.union(sample.upgrade, {"declared": false})
	say.grade(later) == "warning"
	say.refused(later) == "the next upgrade fails"
}
