# METADATA
# description: Facts for the rules' tests to start from.
package chartguard.lib.sample

install := {
	"action": "install",
	"declared": true,
	"deployer": "helm",
	"wait": "legacy",
	"tool": "",
	"server_side": false,
	"takes_ownership": false,
	"retries": false,
}

server_side := {"step": {"server_side": true}}

flux := object.union(install, {"tool": "flux", "takes_ownership": true})

upgrade := object.union(install, {"action": "upgrade"})

awaited := {"awaited": "all", "pods": 1}

place := {"file": "values.yaml", "line": 7}

ref(kind, name) := hook(kind, name, "regular")

hook(kind, name, phase) := {"kind": kind, "namespace": "default", "name": name, "release": "demo", "phase": phase}

item(kind, name, body) := {"object": ref(kind, name), "step": install, "body": body}

workload(kind, spec) := item(kind, "web", {"spec": {"template": {"metadata": {"labels": {"app": "web"}}, "spec": spec}}})

violation(reason, field, detail) := {
	"object": ref("Deployment", "web"),
	"step": install,
	"reason": reason,
	"path": split(field, "."),
	"field": field,
	"detail": detail,
	"fix": "",
	"blank": false,
	"tolerated": false,
	"until_minor": 0,
	"assumes": [],
	"gate": awaited,
	"starts": true,
	"by": [],
}

fault(kind, cause) := {
	"kind": kind,
	"step": install,
	"place": place,
	"cause": cause,
	"expression": "",
	"symptom": "",
	"value": "",
}

setting(problem, key, detail) := {
	"problem": problem,
	"key": key,
	"place": place,
	"by_user": true,
	"meant": "",
	"detail": detail,
}

rollout := {
	"object": ref("Deployment", "web"),
	"step": upgrade,
	"gate": awaited,
	"changed": true,
	"replicas": 1,
	"surges": true,
	"host_ports": [],
	"held_ports": [],
	"anti_affinity": [],
	"claims": [],
}

need := {
	"object": ref("Deployment", "web"),
	"step": install,
	"gate": awaited,
	"path": [],
	"kind": "Secret",
	"name": "token",
	"key": "",
	"provider": [],
	"detail": "",
	"running": false,
	"inferred": "",
}

pod := {"object": ref("Job", "task"), "step": object.union(install, {"wait": "watcher"}), "gate": {"awaited": "none", "pods": 0}, "starts": true}

deletion := {
	"object": ref("PersistentVolumeClaim", "data"),
	"step": upgrade,
	"deleted": ref("PersistentVolumeClaim", "data"),
	"cause": "upgrade",
	"replaced": false,
	"awaited": false,
	"holders": [],
	"contents": [],
	"retained": false,
	"needed": false,
}

call := {
	"object": ref("ValidatingWebhookConfiguration", "check"),
	"step": install,
	"path": [],
	"webhook": "check.example.com",
	"resources": ["widgets"],
	"fails_closed": true,
	"service": "hook",
	"namespace": "default",
	"port": 443,
	"by": [],
}
