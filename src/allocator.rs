//! Keeps glibc's allocator from holding on to the memory that a start or a relist has freed.

use std::time::Duration;

const TRIM_INTERVAL: Duration = Duration::from_secs(15);

/// Work moves between threads, and glibc would keep a heap for each, so that what a relist frees is not used again.
/// It would also come to keep freed pages of large lists.
pub fn tune() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: both only set a parameter of the allocator, and no other thread exists yet.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
    }
}

/// By itself, glibc gives back only the free pages at the end of its heap.
pub async fn keep_trimming() {
    loop {
        tokio::time::sleep(TRIM_INTERVAL).await;
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: it touches only free memory, under the allocator's own lock.
        unsafe {
            libc::malloc_trim(0);
        }
    }
}
