#!/usr/bin/env bash
# Checks the Markdown files: each relative link and anchor resolves, each path from the root of the repository
# exists, and the README lists every page under docs/. Also checks the pages that other files name.
# usage: links.sh REPOSITORY
set -euo pipefail
shopt -s globstar
export LC_ALL=C
cd "$1"

prose_of() { awk '/^ *```/ { in_code = !in_code; next } !in_code' "$1"; }

links_in() { prose_of "$1" | grep -oP '\]\(\K(?![a-z]+:)[^)\s]+'; }

# As GitHub makes them: lower case, no punctuation, and a hyphen for each space.
anchors_in() { prose_of "$1" | sed -nE '/^#+ /{ s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p }'; }

# A path may hold a `*`. A full stop at its end belongs to the sentence.
paths_in() { grep -oP '(?<![\w/.-])(docs|emu|kernels|tests)/([\w/.*+-]*[\w/*])?' "$1"; }

problems_in() {
  local page=$1 link file target path
  while read -r link; do
    file=${link%%#*} target=$page
    if [[ -n $file ]]; then target=$(dirname "$page")/$file; fi
    if [[ ! -e $target ]]; then
      echo "$page: the link $link leads to no file"
    elif [[ $link == *#* ]] && ! grep -qxF -- "${link#*#}" <(anchors_in "$target"); then
      echo "$page: the link $link leads to no heading"
    fi
  done < <(links_in "$page")
  while read -r path; do
    compgen -G "${path%/}" >/dev/null || echo "$page: there is no $path"
  done < <(paths_in "$page")
}

all_problems() {
  local page file
  for page in ./*.md docs/**/*.md tests/**/*.md; do problems_in "$page"; done
  for page in docs/**/*.md; do
    grep -qF "]($page)" README.md || echo "README.md: $page is not listed"
  done
  while IFS=: read -r file page; do
    [[ -e $page ]] || echo "$file: there is no $page"
  done < <(grep -rIoE --exclude='*.md' '\bdocs/[a-z/-]+\.md' cuda emu kernels tests)
}

problems=$(all_problems)
[[ -z $problems ]] || { echo "$problems" >&2; exit 1; }
