use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The bytes that this process may have: the machine's memory, or less where a container or `ulimit` allows less.
pub fn available_memory() -> u64 {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()),
    );
    let system = system.ok();
    let machine = system
        .as_ref()
        .map(|system| system.total_memory() + system.total_swap());
    let container = system
        .and_then(|system| system.cgroup_limits())
        .map(|limits| limits.total_memory);
    // Zero stands for a system that does not tell.
    let known = [machine, container, process_limit()].into_iter().flatten();
    known.filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
}

#[cfg(unix)]
fn process_limit() -> Option<u64> {
    let limits =
        [rlimit::Resource::AS, rlimit::Resource::DATA].map(|resource| resource.get_soft().ok());
    // These count address space, of which stacks and the allocator reserve much that they never use.
    limits
        .into_iter()
        .flatten()
        .min()
        .map(|bytes| bytes / 8 * 7)
}

#[cfg(not(unix))]
fn process_limit() -> Option<u64> {
    None
}
