package helmfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// release is an entry of releases, with what it inherits.
type release struct {
	*deployer.Release
	state *state
	own   fields
	// about is what its templates get as .Release.
	about releaseData
}

// readRelease adds a release. whole stands for its state file, and start for the moment at which that begins.
func (r *reader) readRelease(s *state, entry yamlpos.Source, whole, start *deployer.Release) *deployer.Release {
	d := &release{Release: r.Add(&deployer.Release{Kind: "release", Title: "a release", Scope: start.Scope, Follows: []*deployer.Release{start}}), state: s}
	d.NotModelled = whole.NotModelled
	d.At, d.Namespace = placeOf(entry), r.Namespace
	d.Inherit(whole)
	d.DeclaredBy(entry)
	var err error
	r.Track(d.Release, func() {
		if err = d.declare(entry); err == nil && !d.Unlisted {
			err = cmp.Or(d.useChart(), d.addValues(), d.addPatches())
		}
	})
	if err != nil {
		r.fail(d.Release, s.doubt(err))
		d.noteUnreadFiles()
	}
	return d.Release
}

// noteUnreadFiles records all files that a release names, since a fault may have kept it from reading some.
func (d *release) noteUnreadFiles() {
	for _, entry := range slices.Concat(d.own.list("valuesTemplate"), d.own.list("values"), d.own.list("secrets")) {
		name, err := d.fill(entry)
		if err != nil {
			name = entry.Root.Value
		}
		if name != "" {
			d.FedBy(d.state.Files.Abs(d.state.resolve(deployer.AsPattern(name))))
		}
	}
}

// inherit returns a release or a template with those that it inherits from below it.
func (s *state) inherit(own fields, entries []yamlpos.Source, depth int) (fields, error) {
	merged := fields{}
	for _, entry := range entries {
		name := cmp.Or(entry.Root.Value, yamlpos.Field(entry.Root, "template").Value)
		layers := s.inner("templates")[name]
		if len(layers) == 0 || depth > maxDepth {
			return nil, &model.InputError{Location: placeOf(entry), Cause: fmt.Sprintf("the template %q does not exist, or inherits from itself", name)}
		}
		template, err := fieldsOf(layers[len(layers)-1])
		if err == nil {
			template, err = s.inherit(template, template.list("inherit"), depth+1)
		}
		if err != nil {
			return nil, err
		}
		for _, key := range yamlpos.Field(entry.Root, "except").Content {
			delete(template, key.Value)
		}
		merged.inherit(template)
	}
	merged.inherit(own)
	return merged, nil
}

// declare works out the release's names, its order and how it is applied.
func (d *release) declare(entry yamlpos.Source) (err error) {
	s := d.state
	if d.own, err = fieldsOf(entry); err != nil {
		return err
	}
	d.Title = fmt.Sprintf("release %q", d.own.text("name"))
	if inherited := d.own.list("inherit"); !s.isBuilt() {
		implied := slices.DeleteFunc(s.list("defaultInherit"), func(name yamlpos.Source) bool {
			return slices.ContainsFunc(inherited, func(own yamlpos.Source) bool { return yamlpos.Field(own.Root, "template").Value == name.Root.Value })
		})
		if d.own, err = s.inherit(d.own, append(implied, inherited...), 0); err != nil {
			return err
		}
	}
	if err := d.resolveNames(); err != nil {
		return err
	}
	d.Name, d.Namespace, d.Title = d.about.Name, cmp.Or(s.text("namespace"), d.about.Namespace, s.Namespace), fmt.Sprintf("release %q", d.about.Name)
	d.ID, d.Cluster = d.Namespace+"/"+d.Name, cmp.Or(s.text("kubeContext"), d.own.text("kubeContext"), s.scope.kubeContext, s.inner("helmDefaults").text("kubeContext"))
	if d.Name == "" || d.about.Chart == "" {
		return errors.New("it needs a name and a chart")
	}
	if err := d.decideIfInstalled(); err != nil || d.Unlisted {
		return err
	}
	if !s.isBuilt() {
		s.account(d.Release, releaseFormat, entry)
	}
	for _, need := range d.own.list("needs") {
		name, err := d.fill(need)
		if err != nil {
			return err
		}
		parts := strings.Split(d.Namespace+"/"+name, "/")
		d.Needs = append(d.Needs, deployer.Need{Kind: d.Kind, ID: cmp.Or(parts[len(parts)-2], s.Namespace) + "/" + parts[len(parts)-1], At: placeOf(need)})
	}
	wait, err := d.fill(d.own.last("waitTemplate"))
	d.Method = deployer.HelmfileRelease.Method(func(key string) string {
		if key == "wait" && wait != "" {
			return wait
		}
		setting := cmp.Or(d.own.setting(key), s.inner("helmDefaults").setting(key))
		if key == "createNamespace" && setting == "" {
			return "true"
		}
		return cmp.Or(setting, d.flag(key))
	})
	return err
}

// flag returns "true" if the arguments that helmfile passes on to Helm have the flag for a key. Otherwise it returns
// nothing, which leaves the choice to Helm.
func (d *release) flag(key string) string {
	if slices.ContainsFunc(d.arguments(), func(argument yamlpos.Source) bool {
		return strings.EqualFold(strings.ReplaceAll(argument.Root.Value, "-", ""), strings.ReplaceAll(key, "-", ""))
	}) {
		return "true"
	}
	return ""
}

func (d *release) arguments() []yamlpos.Source {
	defaults := d.state.inner("helmDefaults")
	return slices.Concat(defaults.list("args"), defaults.list("syncArgs"))
}

// resolveNames renders the fields that templates can read, which may refer to each other.
func (d *release) resolveNames() error {
	const rounds = 6
	labels := d.own.inner("labels")
	labels.add(d.state.inner("commonLabels"))
	d.about.Labels, d.about.KubeContext = map[string]string{}, cmp.Or(d.own.text("kubeContext"), d.state.inner("helmDefaults").text("kubeContext"))
	targets := map[string]*string{"name": &d.about.Name, "namespace": &d.about.Namespace, "chart": &d.about.Chart, "version": &d.about.ChartVersion}
	for key, target := range targets {
		*target = d.own.text(key)
	}
	for key := range labels {
		d.about.Labels[key] = labels.text(key)
	}
	for range rounds {
		before := fmt.Sprint(d.about)
		var problems []error
		for _, key := range slices.Sorted(maps.Keys(targets)) {
			text, err := d.fill(d.own.last(key))
			*targets[key], problems = text, append(problems, err)
		}
		for _, key := range slices.Sorted(maps.Keys(labels)) {
			text, err := d.fill(labels.last(key))
			d.about.Labels[key], problems = text, append(problems, err)
		}
		if err := cmp.Or(problems...); err != nil || fmt.Sprint(d.about) == before {
			return err
		}
	}
	return errors.New("its templates refer to each other without end")
}

// overridden returns the release as its files of values see it. The state file's own namespace wins over the release's,
// but only after the templates in the release's fields have run.
func (d *release) overridden() *releaseData {
	about := d.about
	about.Namespace = cmp.Or(d.state.text("namespace"), about.Namespace)
	return &about
}

// fill runs a text of the release as a template.
func (d *release) fill(text yamlpos.Source) (string, error) {
	if !strings.Contains(text.Root.Value, "{{") || d.state.isBuilt() {
		return text.Root.Value, nil
	}
	filled, _, err := d.state.render(d.Release, yamlpos.Text(text.File, text.Root), d.state.folder, d.state.data(&d.about))
	return strings.TrimSpace(string(filled.Data)), err
}

func (d *release) decideIfInstalled() error {
	installed, err := d.fill(d.own.last("installedTemplate"))
	condition, faulty := d.fill(d.own.last("conditionTemplate"))
	if key := d.own.text("condition"); strings.EqualFold(key, "true") || strings.EqualFold(key, "false") {
		condition = cmp.Or(condition, strings.ToLower(key))
	} else if key != "" && condition == "" {
		keys := model.Path(strings.Split(key, "."))
		parent, _ := keys[:len(keys)-1].Lookup(d.state.scope.values())
		switches, isMap := parent.(map[string]any)
		if !isMap || keys[len(keys)-1] != "enabled" {
			return &model.InputError{Location: placeOf(d.own.last("condition")), Cause: fmt.Sprintf("the environment has no value for its condition %s", key)}
		}
		// Any value but true switches the release off, unless it is one that is not known here.
		value := switches["enabled"]
		if _, isSwitch := value.(bool); isSwitch || !d.state.scope.isPartial {
			condition = strconv.FormatBool(value == true)
		}
	}
	// One that is only perhaps installed is checked.
	if d.Unlisted = cmp.Or(installed, d.own.setting("installed")) == "false" || condition == "false" || !d.isSelected(); d.Unlisted {
		d.Omitted = true
	}
	return cmp.Or(err, faulty)
}

// isSelected reports whether the release has all labels of one of the selectors under which its file is listed.
func (d *release) isSelected() bool {
	labels := maps.Clone(d.about.Labels)
	labels["name"], labels["namespace"], labels["chart"] = d.about.Name, d.overridden().Namespace, path.Base(d.about.Chart)
	return len(d.state.scope.selectors) == 0 || slices.ContainsFunc(d.state.scope.selectors, func(selector string) bool {
		return !slices.ContainsFunc(strings.Split(selector, ","), func(term string) bool {
			key, value, _ := strings.Cut(strings.TrimSpace(term), "=")
			key, isNegated := strings.CutSuffix(key, "!")
			return (labels[key] == value) == isNegated
		})
	})
}

func (d *release) useChart() (err error) {
	s, name := d.state, d.about.Chart
	local := s.resolve(name)
	d.Wants.Name = path.Base(name)
	switch {
	case chart.IsAt(s.Files, local) && s.MayRead(d.Release, local):
		d.Chart = s.Files.Display(local)
		if s.AddInput(d.Chart); cmp.Or(d.own.setting("skipDeps"), s.inner("helmDefaults").setting("skipDeps")) != "true" {
			s.CheckLock(d.Release)
		}
	case s.Files.IsFolder(local) && s.MayRead(d.Release, local):
		d.FedBy(local)
		d.Omit("helmfile makes a chart of the folder %s, which is not modelled", name)
	case !strings.HasPrefix(name, ".") && !filepath.IsAbs(name) && !strings.Contains(name, "::"):
		wanted := d.remoteChart()
		if !strings.HasPrefix(wanted.Repository, "@") && !strings.HasPrefix(name, "oci://") {
			wanted.Version, err = d.lockedVersion(wanted)
		}
		s.UseRemoteChart(d.Release, wanted, name)
	default:
		if d.Chart, _ = s.Charts.LocalCopy(d.about.ChartVersion, name); d.Chart == "" {
			d.Omit("there is no chart at %s in this repository", name)
		}
	}
	return err
}

// remoteChart reads oci://HOST/PATH/CHART, or ALIAS/CHART for a repository of the file or of Helm.
func (d *release) remoteChart() model.ChartRef {
	alias, name, _ := strings.Cut(d.about.Chart, "/")
	wanted := deployer.RemoteChart("", alias+"/"+cmp.Or(name, alias), "")
	for _, entry := range d.state.list("repositories") {
		switch known, _ := fieldsOf(entry); {
		case known.text("name") != alias:
		case known.setting("oci") == "true" || strings.HasPrefix(known.text("url"), "oci://"):
			wanted = model.OCIChart("oci://" + strings.TrimSuffix(strings.TrimPrefix(known.text("url"), "oci://"), "/") + "/" + name)
			wanted.PlainHTTP = known.setting("plainHttp") == "true"
		default:
			wanted.Repository = known.text("url")
		}
	}
	wanted.Version = cmp.Or(d.about.ChartVersion, wanted.Version)
	return wanted
}
