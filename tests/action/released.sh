# The athlete's workflow, when it names a release.
# shellcheck shell=bash disable=SC2154

scenario "a release is downloaded, and the sync makes one commit"
expect success run_workflow v1.0.0 schedule
expect "one new commit, with latest.json" holds '.commits == 2 and any(.files[]; . == "latest.json")'
expect "one job" one_job

scenario "a second run makes no commit"
expect success run_workflow v1.0.0 workflow_dispatch
expect "the program to run" synced
expect "no new commit" holds '.commits == 2'

scenario "a workflow file with one job still works"
workflow=$here/one-job.yml no_rust=1 expect success run_workflow v1.0.0 schedule
expect "the program to run" synced

scenario "issues and comments that are not for feedzone start no job"
expect success run_workflow v1.0.0 issues '{"action": "opened", "issue": {"title": "New tyres"}}'
expect "no step" not logged "Find the program"
expect success run_workflow v1.0.0 issue_comment '{"action": "created", "issue": {}, "comment": {"body": "Thanks"}}'
expect "no step" not logged "Find the program"

scenario "those that are for feedzone start one"
run_workflow v1.0.0 issues '{"action": "opened", "issue": {"title": "feedzone: Tuesday"}}' || true
expect "a step" logged "Using feedzone v1.0.0"
run_workflow v1.0.0 issue_comment '{"action": "created", "issue": {}, "comment": {"body": "/sync"}}' || true
expect "a step" logged "Using feedzone v1.0.0"
run_workflow v1.0.0 issue_comment '{"action": "edited", "issue": {"title": "feedzone: coach"}, "comment": {"body": "- [x] Yes"}}' || true
expect "a step" logged "Using feedzone v1.0.0"

scenario "a wrong checksum fails the job"
expect "a failure" not run_workflow tampered schedule
expect "the reason" logged "checksum of feedzone-"
expect "no run" not synced
expect "no build" builds_are 0

scenario "a release without its program fails the job"
expect "a failure" not run_workflow incomplete schedule
expect "the reason" logged "Cannot download feedzone-"
expect "no build" builds_are 0

expect "nothing kept" holds '.kept == []'
