# The one issue that tells the athlete of trouble with the build.
# shellcheck shell=bash disable=SC2154

title="feedzone could not be built"

# Prints its number, if it is open.
open_issue() {
  ask_github issues.json --retry 3 "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues?state=open&per_page=100"
  [[ $status != 200 ]] ||
    jq --raw-output --arg title "$title" 'map(select(.title == $title)) | first.number // empty' issues.json
}

# With a mention, since nobody watches a new repository.
tell() {
  local number json
  number=$(open_issue)
  json=$(jq --null-input --arg body "@${GITHUB_REPOSITORY%/*} $1" '{body: $body}')
  if [[ -n $number ]]; then
    send POST "issues/$number/comments" "$json"
  else
    send POST issues "$(jq --arg title "$title" '.title = $title' <<<"$json")"
  fi
  [[ $status == 201 ]] || fail "$1 (No issue could be opened to say so: HTTP $status.)"
}

close_issue() {
  local number
  number=$(open_issue)
  [[ -z $number ]] || send PATCH "issues/$number" '{"state": "closed"}'
}
