package run

import (
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/secret"
)

// A job has kept the secrets out of what it says of a chart. What is said of a deployer's files and of fetching comes
// from no render, and may quote a URL with a login. All of that leaves a run through this file.

func concealError(err *error) { *err = secret.InError(*err) }

func concealSkipped(lines []model.Skipped) {
	for i := range lines {
		lines[i].Chart, lines[i].Reason = secret.WithoutLogins(lines[i].Chart), secret.InMessage(lines[i].Reason)
	}
}

func concealReport(report *model.Report) {
	concealSkipped(report.Skipped)
	for i := range report.Changes {
		report.Changes[i].Reason = secret.InMessage(report.Changes[i].Reason)
	}
	for i := range report.Releases {
		release := &report.Releases[i]
		withoutLogins(&release.Chart, &release.Version, &release.Cluster)
	}
	for i := range report.Findings {
		concealFinding(&report.Findings[i])
	}
	for i := range report.Dropped {
		concealFinding(&report.Dropped[i].Finding)
	}
}

func concealFinding(f *model.Finding) {
	withoutLogins(&f.Chart, &f.Location.File)
	for i := range f.When.Clusters {
		withoutLogins(&f.When.Clusters[i])
	}
}

func withoutLogins(texts ...*string) {
	for _, text := range texts {
		*text = secret.WithoutLogins(*text)
	}
}

func concealClusters(clusters []inspectedCluster) {
	for i := range clusters {
		withoutLogins(&clusters[i].Name)
		for j := range clusters[i].Releases {
			release := &clusters[i].Releases[j]
			withoutLogins(&release.Chart, &release.Version)
			release.Skipped = secret.InMessage(release.Skipped)
		}
	}
}
