"""What Rust's compiler can tell from a name alone."""

STANDARD_CRATES = frozenset(("std", "core", "alloc", "proc_macro"))

# A path may start with a primitive type, or with a tool in an attribute.
NOT_CRATES = frozenset(
    """bool char str f16 f32 f64 f128 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize
    clippy diagnostic miri rust_analyzer rustdoc rustfmt""".split()  # noqa: SIM905
)

# The names that need no `use` and have functions of their own, each with its module.
PRELUDE = {
    "Box": "std.boxed",
    "Option": "std.option",
    "Result": "std.result",
    "String": "std.string",
    "Vec": "std.vec",
    "drop": "std.mem",
    **dict.fromkeys(("dbg", "eprint", "eprintln", "panic", "print", "println", "todo", "unimplemented"), "std"),
}
