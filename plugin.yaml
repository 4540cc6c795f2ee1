# The form without apiVersion is the one that both Helm 3 and Helm 4 load.
name: chartguard
version: 0.1.0
usage: find what makes an install or upgrade hang or fail
description: Tells, without a cluster, that installing or upgrading a chart will hang or fail.
platformCommand:
  - command: $HELM_PLUGIN_DIR/chartguard
hooks:
  # A release archive holds the program, and no source.
  install: &install cd "$HELM_PLUGIN_DIR" && if [ -d cmd ]; then sh cmd/chartguard/scripts/install.sh .; fi
  update: *install
