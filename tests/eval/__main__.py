"""Runs jobs in real applications from a sentence each, and prints success, steps and tokens."""

import argparse
import sys

from tests.eval.jobs import JOBS
from tests.eval.run import run_job


def main():
    parser = argparse.ArgumentParser("./dev eval", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"default: all of {', '.join(JOBS)}")
    parser.add_argument("--model", metavar="PROVIDER:NAME", required=True)
    parser.add_argument("--base-url", metavar="URL")
    parser.add_argument("--max-steps", type=int, default=30, metavar="N")
    parser.add_argument("--verbose", action="store_true", help="print each job's steps and answer")
    args = parser.parse_args()
    if unknown := set(args.jobs) - JOBS.keys():
        parser.error(f"there is no job {min(unknown)}; the jobs are {', '.join(JOBS)}")
    flags = ["--model", args.model, "--max-steps", args.max_steps]
    flags += ["--base-url", args.base_url] if args.base_url else []
    scores = []
    _row("job", "done", "steps", "tokens in", "tokens out")
    for name in args.jobs or JOBS:
        scores.append(score := run_job(name, flags))
        if score.error == "USAGE":
            sys.exit(score.log)
        if args.verbose:
            print(score.log, file=sys.stderr)
        _row(name, "yes" if score.done else "no", score.steps, score.tokens_in, score.tokens_out, score.error)
    totals = (sum(getattr(one, name) for one in scores) for name in ("steps", "tokens_in", "tokens_out"))
    _row("all", f"{sum(one.done for one in scores)}/{len(scores)}", *totals)


def _row(job, done, steps, tokens_in, tokens_out, error=""):
    print(f"{job:18}{done:>6}{steps:>7}{tokens_in:>11}{tokens_out:>12}  {error}".rstrip(), flush=True)


main()
