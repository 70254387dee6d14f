about: A file
facts:
  path.matches:
    given: {path: path, pattern: pattern}
    says: ${path} matches ${pattern}
    scope: the name
  path.exists:
    given: {path: path}
    says: ${path} exists
    scope: the list of files
  path.folder:
    given: {path: path}
    value: path
    says: ${path} lies in ${value}
    note: The folder has no closing slash, and the root is `.`.
    scope: its arguments
  path.name:
    given: {path: path}
    value: text
    says: the last segment of ${path} is ${value}
    scope: its arguments
  file.generated:
    given: {path: path}
    says: ${path} is generated
    note: By its opening comment, its name, `linguist-generated` in `.gitattributes`, or a group named `generated`.
    scope: the content
    can_read: any file
    undecided: the file cannot be read
  file.vendored:
    given: {path: path}
    says: ${path} is a copy of someone else's code
    note: By its folder, `linguist-vendored` in `.gitattributes`, or a group named `vendored`.
    scope: the content
    can_read: any file
  file.ignored:
    given: {path: path}
    says: git ignores ${path}
    scope: git
  file.is_test:
    given: {path: path}
    says: ${path} is a test
    scope: its arguments
  file.has_test:
    given: {path: path}
    says: ${path} has a test
    note: One that is named after it; in Go, any test in its package.
    scope: the tests
  file.language:
    given: {path: path}
    value: language
    says: ${path} is written in ${value}
    scope: its arguments
  file.package:
    given: {path: path}
    value: text
    says: ${path} belongs to the package ${value}
    note: The dotted package in Python, the import path in Go, and the name in the nearest package.json.
    scope: the content
    can_read: modules
  file.lines:
    given: {path: path}
    value: number
    says: ${path} has ${value} lines
    scope: the content
    can_read: text
    undecided: the file cannot be read
  file.size:
    given: {path: path}
    value: number
    says: ${path} has ${value} bytes
    scope: the content
    can_read: any file
    undecided: the file cannot be read
