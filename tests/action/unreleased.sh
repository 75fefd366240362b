# The athlete's workflow, when it names a branch.
# shellcheck shell=bash disable=SC2016,SC2154

comment='{"action": "created", "issue": {"number": 1, "title": "feedzone: coach"},
  "comment": {"id": 1, "body": "/sync", "author_association": "OWNER", "user": {"login": "athlete", "type": "User"}},
  "sender": {"login": "athlete", "type": "User"}}'
empty_form='{"inputs": {"command": "", "confirm": "false"}}'
notices='[.issues[] | select(.title == "feedzone could not be built")]'

start_afresh() {
  order delete-releases
  : >builds
  compiler "$1"
}

change_source() { echo >>action/Cargo.lock; }

scenario "with no release, a comment's run builds in the second job, and then answers"
expect success run_workflow main issue_comment "$comment"
expect "one locked build, in that job" test "$(grep -c '^build build --locked' builds)" = 1
expect "no other build" builds_are 1
expect "no secret in the build" not grep -qF -e "$key" -e "$token" build-environment
expect "the program to run" synced

scenario "every trigger then runs that program, in one job without Rust"
for trigger in schedule "workflow_dispatch $empty_form" "issue_comment $comment" 'repository_dispatch {"action": "sync"}'; do
  read -r -d '' event payload <<<"$trigger" || true
  no_rust=1 expect success run_workflow main "$event" "$payload"
  expect "the kept build" logged "Using the kept build"
  expect "the program to run" synced
  expect "one job" one_job
done

scenario "an outage at GitHub starts no build"
order refuse 403 releases/tags
expect "a failure" not run_workflow main schedule
expect "no second build" builds_are 1
order mend

scenario "changed source is built after a week, and replaces the old program"
change_source
expect success run_workflow main schedule
expect "the old program" logged "Using an earlier build"
expect "no second build" builds_are 1
order wait $((7 * 24 * 60))
expect success run_workflow main schedule
expect "a second build" builds_are 2
expect "one program" holds '.kept | map(select(endswith(".tar.xz"))) | length == 1'

scenario "a release without this system's program is built from source"
start_afresh :
expect success run_workflow other-systems schedule
expect "one build" builds_are 1

scenario "a failed build is told once, and not tried again"
start_afresh "exit 101"
expect "a failure" not run_workflow main schedule
expect "an issue that mentions the athlete" holds "$notices"' | length == 1 and (first.body | test("^@athlete .*failed.*Run workflow"; "m"))'
order wait $((30 * 24 * 60))
expect "a quiet end" run_workflow main schedule
expect "one job" one_job
expect "a request to fail" not run_workflow main workflow_dispatch '{"inputs": {"command": "coach week"}}'
expect "the reason" logged "The last build failed"
expect "no second build" builds_are 1
expect "no more words" holds "$notices"' | length == 1 and first.comments == []'

scenario "the empty form tries again, and a build that works closes the issue"
compiler :
expect success run_workflow main workflow_dispatch "$empty_form"
expect "the program to run" synced
expect "no open issue" holds "$notices"' | all(.closed)'

scenario "when a later build fails, the earlier program goes on"
change_source
compiler "exit 101"
expect success run_workflow main workflow_dispatch "$empty_form"
expect "the program to run" synced
expect "a new issue" holds "$notices"' | last.closed == false'

scenario "a build that is killed counts as failed once its time is up"
start_afresh 'read -r _ _ _ step _ </proc/$PPID/stat; kill -KILL "$step"; exit 1'
expect "a failure" not run_workflow main schedule
expect "a quiet end" run_workflow main schedule
expect "no word yet" holds "$notices"' | last.comments == []'
order wait 60
expect "a quiet end" run_workflow main schedule
expect "a word" holds "$notices"' | last.comments | length == 1 and (first | contains("was stopped"))'
expect "no second build" builds_are 1

scenario "a program that GitHub does not take is not built again either"
start_afresh :
order refuse 502 .tar.xz
expect success run_workflow main schedule
expect "the program to run" synced
expect "a word" holds "$notices"' | last.comments | last | contains("did not take")'
expect "a quiet end" run_workflow main schedule
expect "no second build" builds_are 1
order mend

scenario "a comment during the build waits for it"
start_afresh "for _ in {1..600}; do [[ ! -e $work/finish ]] || break; sleep 0.1; done"
log=first.log run_workflow main schedule &
first=$!
expect "a build" eventually builds_are 1
log=second.log run_workflow main issue_comment "$comment" &
second=$!
expect "it to wait" eventually logged "Waiting for the run" second.log
touch finish
expect "the first to succeed" wait "$first"
expect "the second to succeed" wait "$second"
expect "the kept build" logged "Using the kept build" second.log
expect "no second build" builds_are 1

scenario "a workflow file with one job never builds on ubuntu-slim, and says what to do"
start_afresh :
for _ in 1 2; do workflow=$here/one-job.yml no_rust=1 expect "a quiet end" run_workflow main schedule; done
expect "no try" holds '.kept | all(endswith(".started") | not)'
expect "one issue" holds "$notices"' | last | .closed == false and .comments == [] and (.body | contains("too small"))'

scenario "on a full runner it builds in that job, for ubuntu-slim too"
workflow=$here/one-job.yml expect success run_workflow main schedule
expect "the program to run" synced
workflow=$here/one-job.yml no_rust=1 expect success run_workflow main schedule
expect "the program to run" synced
expect "one build" builds_are 1
