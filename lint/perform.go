package lint

import (
	"context"

	"github.com/chartguard/chartguard/lint/internal/model"
)

func perform(_ context.Context, _ model.Job, _ func(string)) model.Result {
	return model.Result{Failure: "the stages are not wired yet"}
}
