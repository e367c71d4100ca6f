//! The examiner for work in Java, which needs no Rust of the student's.

fn main() {
    siphon_examiner::run(&[])
}
