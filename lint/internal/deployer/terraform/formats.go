package terraform

import "github.com/chartguard/chartguard/lint/internal/deployer"

// Formats accounts for the arguments of helm_release in the provider's versions 2.17 and 3.1.
var Formats = []*deployer.Format{releaseFormat}

var releaseFormat = &deployer.Format{
	Name: "Terraform's helm_release",
	Followed: `count for_each depends_on provider dynamic name namespace chart repository version
		values set set_list set_sensitive set_wo set_wo_revision
		wait wait_for_jobs atomic force_update reuse_values reset_values create_namespace take_ownership disable_webhooks skip_crds`,
	NoEffect: `description timeout timeouts max_history cleanup_on_fail replace upgrade_install dependency_update lint render_subchart_notes
		recreate_pods disable_crd_hooks verify keyring pass_credentials repository_{ca_file,cert_file,key_file,password,username}
		provisioner connection lifecycle.{precondition,postcondition,prevent_destroy,create_before_destroy,action_trigger}`,
	NotModelled: map[string]string{
		"postrender": "the chart is checked as it is", "devel": "the newest version that is no pre-release is taken",
		"disable_openapi_validation":               "its objects are validated",
		"lifecycle.ignore_changes":                 "a change to any of its arguments is taken for an upgrade",
		"lifecycle.{replace_triggered_by,enabled}": "it is taken to be installed, and to stay",
	},
}
