- id: P089-policy-needs-a-vote
  advise: [write, delete]
  target: [/GOVERNANCE.md, /ROLES.md, /CODE_OF_CONDUCT.md]
  message: ${target} is written policy
  remedy: Put the change to a vote of the committee.
  examples:
    - {action: write ROLES.md, content: New, outcome: advised}
    - {action: write README.md, content: New, outcome: silent}

- id: P090-votes-need-a-majority
  advise: merge
  when: |
    changed("/ROLES.md")
    count(Name where sitting(Name) and voted(Name)) * 2 <= count(Name where sitting(Name))
  message: no more than half of the committee has approved
  remedy: Gather more approvals, or link to the vote.
  examples:
    - action: merge main
      before: &three
        GOVERNANCE.md: &seats "| Ada A | Acme | July 2027 |\n| Lin L | Acme | July 2028 |\n| Kim K | Bolt | July 2028 |\n"
        elections/2026/candidate-ada.md: "---\nname: Ada A\nID: ada\n"
        elections/2026/candidate-lin.md: "---\nname: Lin L\nID: lin\n"
      files: &roles {<<: *three, ROLES.md: New}
      facts: [pr.author == guest, pr.approved_by(ada)]
      outcome: advised
    - {action: merge main, before: *three, files: *roles, facts: [pr.author == guest, pr.approved_by(ada), pr.approved_by(lin)], outcome: silent}

# The table of members has names, and reviews have logins. The candidates' statements join the two.
- define: voted(Name)
  when: |
    text.before("elections/*/candidate-*.md", '^name: *${Name} *\nID: *@?(?P<Login>[\w-]+)')
    pr.approved_by(Login) or lower(pr.author) == lower(Login)

- id: P092-the-committee-has-seven-seats
  forbid: repo
  when: |
    path.exists("/GOVERNANCE.md")
    Seats == count(Name where seat(Name, _))
    Seats != 7
  message: the committee has ${Seats} members
  remedy: List seven, with a row for a seat that is vacant.
  examples:
    - {action: repo, files: *three, outcome: applied}
    - action: repo
      files:
        GOVERNANCE.md: |
          | Member | Organization | Term ends |
          | ------ | ------------ | --------- |
          | A      | Acme         | July 2027 |
          | B      | Acme         | July 2027 |
          | C      | Bolt         | July 2027 |
          | D      | Bolt         | July 2028 |
          | E      | Cog, Inc.    | July 2028 |
          | F      | Dyn          | July 2028 |
          | G      | Echo         | July 2028 |
      outcome: silent

- id: P093-terms-are-staggered
  advise: merge
  when: |
    seats_change()
    text.matches("/GOVERNANCE.md", ' (?P<Year>\d{4}) *\|$')
    count(Name where text.matches("/GOVERNANCE.md", '^\|(?P<Name>[^|]+)\|.* ${Year} *\|$')) > 4
  message: more than four terms end in ${Year}
  remedy: Give terms of two years, with three or four ending each year.
  examples:
    - {action: merge main, files: {GOVERNANCE.md: "|A|a|May 2028|\n|B|b|May 2028|\n|C|c|May 2028|\n|D|d|May 2028|\n|E|e|May 2028|\n"}, outcome: advised}
    - {action: merge main, files: *three, outcome: silent}

- id: P094-elections-keep-their-periods
  advise: write
  target: ["elections/*/*election*.md"]
  when: |
    text.added(target, '\b20\d\d\b')
  message: this sets a date of an election
  remedy: Check it against the periods for notice, nomination, voting and results in GOVERNANCE.md.
  examples:
    - {action: write elections/2027/election.md, content: Voting opens on 2027-03-01., outcome: advised}
    - {action: write elections/2027/election.md, content: Please vote., outcome: silent}

- id: P095-officers-are-independent
  advise: write
  target: ["elections/*/*election*.md"]
  when: |
    text.added(target, '(?i)\bofficers?\b')
  message: this is about the election officers
  remedy: Appoint three members who neither stand nor sit on the committee.
  examples:
    - {action: write elections/2027/election.md, content: The officers are Ada and Lin., outcome: advised}
    - {action: write elections/2027/election.md, content: Please vote., outcome: silent}

- id: P096-the-roll-lists-members
  advise: [write, delete]
  target: ["elections/*/voters*/*.csv"]
  message: this changes the electoral roll
  remedy: Check that it lists every member of the organisation, and nobody else.
  examples:
    - {action: write elections/2027/voters-list/roll.csv, content: ada, outcome: advised}
    - {action: write elections/2027/voters-list/main.go, content: package main, outcome: silent}

- id: P097-candidates-nominate-themselves
  advise: merge
  when: |
    change.adds(File)
    File =~ '^elections/\d+/candidate-(?P<Who>.+)\.md$'
    lower(Who) != lower(pr.author)
  message: someone else puts ${Who} forward
  remedy: Let ${Who} open the pull request, if they may vote.
  examples:
    - {action: merge main, files: &stands {elections/2027/candidate-kim.md: ""}, facts: [pr.author == ada], outcome: advised}
    - {action: merge main, files: *stands, facts: [pr.author == kim], outcome: silent}

- id: P099-two-seats-an-employer
  forbid: repo
  when: |
    seat(_, Employer)
    count(Name where seat(Name, Employer)) > 2
  message: ${Employer} holds more than two seats
  remedy: Have members step down until it holds two.
  rationale: "Approximate: employers are compared as the table spells them, so related companies count apart."
  examples:
    - {action: repo, files: &crowded {GOVERNANCE.md: "| Ada A | Acme | July 2027 |\n| Lin L | Acme | July 2028 |\n| Kim K | Acme | July 2028 |\n"}, outcome: applied}
    - {action: repo, files: *three, outcome: silent}

- id: P100-job-changes-respect-the-cap
  advise: merge
  when: |
    seat(Name, Employer)
    sitting(Name)
    not text.before("/GOVERNANCE.md", '^\| *${Name} *\| *${Employer} *\|')
  message: ${Name} has moved to ${Employer}
  remedy: If that gives it, or its group, a third seat, someone steps down within two weeks.
  examples:
    - {action: merge main, before: *three, files: *crowded, outcome: advised}
    - {action: merge main, before: *three, files: *roles, outcome: silent}

- id: P101-vacant-seats-are-filled
  advise: merge
  when: |
    seats_change()
    count(Name where seat(Name, _)) < count(Name where sitting(Name))
  message: this leaves a seat vacant
  remedy: Hold a special election, unless the regular one is under ten weeks away.
  examples:
    - {action: merge main, before: *three, files: {GOVERNANCE.md: "| Ada A | Acme | July 2027 |\n"}, outcome: advised}
    - {action: merge main, before: *three, files: *crowded, outcome: silent}

- id: P102-governance-changes-by-pull-request
  forbid: push
  target: [main]
  when: ['changed("/GOVERNANCE.md")']
  message: this pushes a change of GOVERNANCE.md straight to main
  remedy: Open a pull request.
  examples:
    - {action: push origin/main, files: {GOVERNANCE.md: New}, outcome: applied}
    - {action: push origin/topic, files: {GOVERNANCE.md: New}, outcome: silent}

- id: P103-amendments-need-two-thirds
  forbid: merge
  when: |
    amendment()
    Votes == count(Name where sitting(Name) and voted(Name))
    Seats == count(Name where sitting(Name))
    Votes * 3 < Seats * 2
  message: ${Votes} of the committee's ${Seats} members have approved
  remedy: Gather approvals from two thirds of them.
  rationale: "Approximate: an approving review counts as a vote, and so does opening the pull request."
  examples:
    - action: merge main
      before: *three
      files: &amended {<<: *three, GOVERNANCE.md: "New\n| Ada A | Acme | July 2027 |\n"}
      facts: [pr.author == guest, pr.approved_by(ada), pr.approved_by(other)]
      outcome: applied
    - {action: merge main, before: *three, files: *amended, facts: [pr.author == guest, pr.approved_by(ada), pr.approved_by(lin)], outcome: silent}

- id: P104-amendments-stay-open
  forbid: merge
  when: [amendment(), pr.age < 2w]
  message: the amendment has been open for less than two weeks
  remedy: Wait, so that people can comment.
  rationale: "Approximate: the two weeks are counted up to the merge, and not to the first vote."
  examples:
    - {action: merge main, before: *three, files: *amended, facts: [pr.age == 13d], outcome: applied}
    - {action: merge main, before: *three, files: *amended, facts: [pr.age == 14d], outcome: silent}
