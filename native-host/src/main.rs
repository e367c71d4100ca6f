//! The `siphon` command. All of it is in the library, so that another crate can run it with more plug-ins.

fn main() {
    siphon::main()
}
