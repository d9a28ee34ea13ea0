# Builds the site, and pushes it to the gh-pages branch, where Colab and Kaggle find its notebooks.
# For a private source, set the variable SITE_REPOSITORY and the secret SITE_TOKEN:
# see docs/publishing.md.
name: Pages

on:
  push:
    branches-ignore: [gh-pages]
  workflow_dispatch:

permissions:
  contents: write
  pages: write

jobs:
  publish:
    if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    concurrency: pages
    env:
      SITE_REPOSITORY: ${{ vars.SITE_REPOSITORY || github.repository }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
          cache: pip
      - run: python -m pip install -q -r requirements.txt

      - name: Name the site
        env:
          IS_PUBLIC: ${{ vars.SITE_REPOSITORY != '' || !github.event.repository.private }}
        run: |
          site=${SITE_REPOSITORY,,}
          host=${site%/*}.github.io
          path=/${SITE_REPOSITORY#*/}
          if [[ ${site#*/} == "$host" ]]; then path=; fi
          echo "SLT_SITE_URL=https://$host$path/" >> "$GITHUB_ENV"
          # Students cannot open a notebook from a private repository.
          if [[ $IS_PUBLIC == true ]]; then
            echo "SLT_SITE_BRANCH=$SITE_REPOSITORY/gh-pages" >> "$GITHUB_ENV"
          fi

      - name: Build
        env:
          # The program is at the root of a fork, and in .slt of a copy made by `slt init`.
          PYTHONPATH: ${{ github.workspace }}:${{ github.workspace }}/.slt
        run: |
          python -m sltcourse release
          python -m sltcourse build

      - name: Push
        working-directory: _build/html
        env:
          GH_TOKEN: ${{ secrets.SITE_TOKEN || github.token }}
        # One commit with no history, so that a solution which is withheld again leaves the branch.
        run: |
          gh auth setup-git
          git init -q -b gh-pages
          git add -A
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit -q -m "Publish the site"
          git push -q --force "$GITHUB_SERVER_URL/$SITE_REPOSITORY.git" gh-pages
          # A push with the workflow's own token need not start a Pages build.
          gh api --silent -X POST "repos/$SITE_REPOSITORY/pages/builds" ||
            echo "::warning::In $SITE_REPOSITORY, open Settings > Pages and choose the branch gh-pages."
