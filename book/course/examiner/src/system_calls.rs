//! A seccomp filter, after which the process can compute, use the files that it has open, and end.

use std::collections::BTreeMap;
use std::env;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Memory.
    SYS_brk, SYS_madvise, SYS_membarrier, SYS_mmap, SYS_mprotect, SYS_mremap, SYS_munmap,
    // Threads, and the signals by which wasmtime learns of a trap.
    SYS_futex, SYS_getpid, SYS_gettid, SYS_rseq, SYS_sched_getaffinity, SYS_sched_yield, SYS_set_robust_list,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
    // Open files, and waiting.
    SYS_close, SYS_pread64, SYS_read, SYS_write, SYS_writev, SYS_epoll_ctl, SYS_epoll_pwait, SYS_ppoll,
    SYS_clock_gettime, SYS_clock_nanosleep, SYS_getrandom, SYS_getrusage,
    SYS_exit, SYS_exit_group,
];

/// A kernel without seccomp leaves the confined system to stand alone.
pub fn give_up() {
    let _ = filter().map(|filter| seccompiler::apply_filter_all_threads(&filter));
}

fn filter() -> Result<BpfProgram, seccompiler::BackendError> {
    let only_if = |argument, test, value| {
        SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?])
    };
    let mut rules: BTreeMap<_, _> = ALLOWED.iter().map(|&call| (call, Vec::new())).collect();
    rules.insert(
        SYS_clone,
        vec![only_if(0, SeccompCmpOp::MaskedEq(CLONE_THREAD as u64), CLONE_THREAD as u64)?],
    );
    // For `abort`.
    rules.insert(SYS_tgkill, vec![only_if(0, SeccompCmpOp::Eq, std::process::id().into())?]);
    // With this answer to `clone3`, whose flags a filter cannot read, the C library tries `clone`.
    let refusal = SeccompAction::Errno(ENOSYS as u32);
    SeccompFilter::new(rules, refusal, SeccompAction::Allow, env::consts::ARCH.try_into()?)?.try_into()
}
