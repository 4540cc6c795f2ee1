package target

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/discover"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// placedSpot is a blind spot with the stack that it belongs to, if any.
type placedSpot struct {
	deployer.BlindSpot
	stack *Target
}

// key is the same on both sides of a change that leaves the spot's declaration alone.
func (spot placedSpot) key() [2]string {
	if spot.stack == nil {
		return [2]string{"", spot.Content}
	}
	return [2]string{spot.stack.Job.Name, spot.Content}
}

func (spot placedSpot) describe() string {
	if spot.Title == "" {
		return spot.Reason
	}
	return spot.Title + ": " + spot.Reason
}

// blindSpotsOf returns those of a search and of its stacks.
func blindSpotsOf(found discover.Found, targets []Target) (spots []placedSpot) {
	for _, spot := range found.BlindSpots {
		spots = append(spots, placedSpot{BlindSpot: spot})
	}
	for i := range targets {
		for _, spot := range targets[i].visibility.BlindSpots {
			spots = append(spots, placedSpot{spot, &targets[i]})
		}
	}
	return spots
}

// listBlindSpots returns what a whole run says of the deployments that belong to no stack. A deployer's file that
// does not parse keeps it from passing, and so does one that cannot be worked out if no release can.
func listBlindSpots(found discover.Found) (lines []model.Skipped) {
	hasReleases := slices.ContainsFunc(found.Stacks, func(stack deployer.Stack) bool { return len(stack.Declared) > 0 })
	for _, spot := range found.BlindSpots {
		line := model.Skipped{Chart: spot.File, Reason: spot.Reason, Code: model.SkipNotModelled}
		switch spot.Kind {
		case deployer.Stray, deployer.SwitchedOff:
			line.Code = model.SkipNotDeployed
		case deployer.Broken:
			line.Incomplete = true
		case deployer.Unresolved, deployer.Faulty:
			line.Incomplete = !hasReleases
		case deployer.Unfollowed, deployer.Suspected:
		}
		lines = append(lines, line)
	}
	return lines
}

// compareBlindSpots enters into the ledger each edited file that declares or feeds a deployment which was not checked.
func (c *comparison) compareBlindSpots(current []Target) {
	now := blindSpotsOf(c.head.found, current)
	before := now
	if c.isSearched {
		before = blindSpotsOf(c.base.found, c.olds)
	} else if c.base == nil {
		before = nil
	}
	isOld, remains := keysOf(before), keysOf(now)
	for _, spot := range now {
		c.enterBlindSpot(spot, !isOld[spot.key()])
	}
	for _, spot := range before {
		if remains[spot.key()] {
			continue
		}
		files, reason := c.edited(c.declaring(spot), spot.Feeds), "the change removes or replaces what was never checked: "+spot.describe()
		switch spot.Kind {
		case deployer.Unfollowed:
			c.ledger.markNotChecked(files, reason)
		case deployer.Suspected:
			c.ledger.markUnlessChecked(files, reason)
		}
	}
	for _, file := range only(c.listed, slices.Collect(maps.Keys(c.head.found.Unreadable))) {
		c.ledger.markNotChecked([]string{file}, "it may declare releases, and cannot be read: "+c.head.found.Unreadable[file])
	}
	if c.isSearched {
		c.enterUnreadable(current)
	}
}

func keysOf(spots []placedSpot) map[[2]string]bool {
	keys := map[[2]string]bool{}
	for _, spot := range spots {
		keys[spot.key()] = true
	}
	return keys
}

// declaring returns the changed files in which a spot is written. If it has none, then another file of its stack has
// led to it, or has given it another variable.
func (c *comparison) declaring(spot placedSpot) []string {
	if len(only(c.differing, spot.DeclaredIn)) > 0 || spot.stack == nil || c.base == nil {
		return spot.DeclaredIn
	}
	return spot.stack.feeds.all
}

func (c *comparison) enterBlindSpot(spot placedSpot, isNew bool) {
	var declaring []string
	// A file that only moves keeps its state.
	if hasMoved := spot.Kind == deployer.Stray && c.isSearched && c.base.found.Declarations[spot.Content]; isNew && !hasMoved {
		declaring = c.edited(c.declaring(spot))
	}
	feeding, fed := c.edited(spot.Feeds), fmt.Sprintf("it has a part in what %s declares, which was not checked: %s", spot.File, spot.describe())
	switch spot.Kind {
	case deployer.SwitchedOff:
		c.ledger.mention(only(c.listed, spot.DeclaredIn), model.SkipNotDeployed, spot.Reason)
	case deployer.Broken:
		c.ledger.markNotChecked(only(c.listed, spot.DeclaredIn), spot.Reason)
	case deployer.Unfollowed:
		c.ledger.markNotChecked(declaring, spot.describe())
		c.ledger.markNotChecked(feeding, fed)
	case deployer.Faulty, deployer.Suspected:
		// A fault is a finding, which accounts for the file.
		c.ledger.markUnlessChecked(declaring, spot.describe())
		c.ledger.markUnlessChecked(feeding, fed)
	case deployer.Unresolved, deployer.Stray:
		c.ledger.markNotChecked(declaring, spot.describe())
		c.ledger.markUnlessChecked(feeding, fed)
	}
}

// enterUnreadable enters each file that a stack of the base was made from and that no longer parses, and each one
// whose old text cannot be read.
func (c *comparison) enterUnreadable(current []Target) {
	isRead := workspace.Changed{}
	for _, t := range current {
		for _, file := range slices.Concat(t.feeds.all, c.usedByCharts(t.Job.Releases...)) {
			isRead[file] = true
		}
	}
	for _, old := range c.olds {
		for _, file := range only(c.listed, c.brokenAmong(old.feeds.all)) {
			if !isRead[file] {
				c.ledger.markNotChecked([]string{file}, "it can no longer be read: "+c.head.found.FaultOf(file))
			}
		}
	}
	for file := range c.listed {
		hasFailed := c.base.found.Reads[file]&model.ReadFailed != 0 && c.head.found.Reads[file]&model.ReadFailed == 0
		if !c.differing[file] || !hasFailed && !isRead[file] {
			continue
		}
		if old, err := c.base.files.Open(file); err == nil {
			old.Close()
		} else if errors.Is(err, workspace.ErrNotInClone) {
			c.ledger.markNotChecked([]string{file}, fmt.Sprintf("its text in %s cannot be read: %v", c.revision.Name, workspace.ErrNotInClone))
			c.head.LacksBase = true
		}
	}
	for _, file := range c.edited(slices.Collect(maps.Keys(c.base.found.Unreadable))) {
		c.ledger.markNotChecked([]string{file}, fmt.Sprintf("its text in %s cannot be read: %s", c.revision.Name, c.base.found.Unreadable[file]))
	}
	if c.searchFailure != nil {
		// What the base has deployed is not known, so any file that a search reads may have removed something.
		unread := slices.DeleteFunc(slices.Collect(maps.Keys(c.listed)), func(file string) bool {
			return c.head.found.Reads[file] == 0 && c.head.files.Has(file) || workspace.IsProse(file) || workspace.IsProgram(file)
		})
		c.ledger.markUnlessChecked(c.edited(unread), fmt.Sprintf("the releases that it may remove were not checked, since %s cannot be read: %v", c.revision.Name, c.searchFailure))
	}
}
