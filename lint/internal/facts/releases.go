package facts

// Release is a release of a chart at one declared step.
type Release struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Step      Step   `json:"step"`
	Chart     Chart  `json:"chart"`
	// Values are the chart's defaults merged with the given values, as its templates get them.
	// They are empty if they do not parse.
	Values map[string]any `json:"values"`
}

// Chart is a chart's Chart.yaml.
type Chart struct {
	// Place is that file, for a finding about it.
	Place       Place             `json:"place"`
	APIVersion  string            `json:"api_version"`
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	AppVersion  string            `json:"app_version"`
	KubeVersion string            `json:"kube_version"`
	Type        string            `json:"type"`
	Description string            `json:"description"`
	Home        string            `json:"home"`
	Icon        string            `json:"icon"`
	Deprecated  bool              `json:"deprecated"`
	Keywords    []string          `json:"keywords"`
	Sources     []string          `json:"sources"`
	Annotations map[string]string `json:"annotations"`
	Maintainers []Maintainer      `json:"maintainers"`
	// Dependencies holds those that are switched off too.
	Dependencies []Dependency `json:"dependencies"`
}

// Maintainer is an entry of a chart's maintainers.
type Maintainer struct {
	Name  string `json:"name"`
	Email string `json:"email"`
	URL   string `json:"url"`
}

// Dependency is an entry of a chart's dependencies.
type Dependency struct {
	Name       string   `json:"name"`
	Version    string   `json:"version"`
	Repository string   `json:"repository"`
	Alias      string   `json:"alias"`
	Condition  string   `json:"condition"`
	Tags       []string `json:"tags"`
}
