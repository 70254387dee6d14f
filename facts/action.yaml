# A fact's arguments are those that it is `given`, then those that it `finds`. A fact with a `value` is used in
# comparisons. `says` is its meaning, `scope` what it reads, and `undecided` when it cannot be told. A fact
# about what is in a file names its reader under `can_read`, and is undecided for any file outside that.
about: The action
facts:
  always:
    says: this always holds
    scope: the action
  is:
    given: {flag: flag}
    says: the action has the flag ${flag}
    scope: the action
  kind:
    given: {kind: kind}
    says: the action is of the kind ${kind}
    scope: the action
  instructed:
    given: {word: {type: text, choices: [allow, never]}}
    says: an instruction to ${word} covers the action
    scope: the action
