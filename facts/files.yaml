about: A file
facts:
  path.matches:
    given: {path: path, pattern: pattern}
    says: ${path} matches ${pattern}
    reads: name
  path.exists:
    given: {path: path}
    says: ${path} exists
    reads: file-list
    takes_folders: true
  path.folder:
    given: {path: path}
    value: path
    says: ${path} lies in ${value}
    note: The folder has no closing slash, and the root is `.`.
    reads: arguments
  path.name:
    given: {path: path}
    value: text
    says: the last segment of ${path} is ${value}
    reads: arguments
  file.generated:
    given: {path: path}
    says: ${path} is generated
    note: By its opening comment, its name, `linguist-generated` in `.gitattributes`, or a group named `generated`.
    reads: marks
    can_read: any-file
    undecided: the file cannot be read
  file.vendored:
    given: {path: path}
    says: ${path} is a copy of someone else's code
    note: By its folder, `linguist-vendored` in `.gitattributes`, or a group named `vendored`.
    reads: marks
    can_read: any-file
  file.ignored:
    given: {path: path}
    says: git ignores ${path}
    reads: git
  file.is_test:
    given: {path: path}
    says: ${path} is a test
    reads: arguments
  file.has_test:
    given: {path: path}
    says: ${path} has a test
    note: One that is named after it; in Go, any test in its package.
    reads: tests
  file.language:
    given: {path: path}
    value: language
    says: ${path} is written in ${value}
    reads: arguments
  file.package:
    given: {path: path}
    value: text
    says: ${path} belongs to the package ${value}
    note: The dotted package in Python, the import path in Go, and the name in the nearest package.json.
    reads: packages
    can_read: modules
  file.lines:
    given: {path: path}
    value: number
    says: ${path} has ${value} lines
    reads: content
    can_read: text
    undecided: the file cannot be read
  file.size:
    given: {path: path}
    value: number
    says: ${path} has ${value} bytes
    reads: content
    can_read: any-file
    undecided: the file cannot be read
