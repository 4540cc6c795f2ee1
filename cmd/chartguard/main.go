package main
import (
_ "helm.sh/helm/v3/pkg/chart/loader"
_ "helm.sh/helm/v3/pkg/engine"
_ "helm.sh/helm/v4/pkg/engine"
_ "helm.sh/helm/v4/pkg/chart/v2/loader"
_ "helm.sh/helm/v4/pkg/chart/v2/util"
_ "github.com/open-policy-agent/opa/v1/rego"
_ "github.com/fatih/color"
_ "github.com/spf13/cobra"
)
func main(){}
