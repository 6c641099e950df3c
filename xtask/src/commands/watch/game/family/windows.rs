//! On Windows the game and its children are in a job object, which ends with the daemon.
//!
//! The game shares the daemon's console, so it hears Ctrl-C by itself, as under `cargo run`.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::{io, mem, ptr};

use windows_sys::Win32::Foundation::{HANDLE, HWND, INVALID_HANDLE_VALUE, LPARAM};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_BREAKAWAY_OK,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_SUSPENDED, OpenProcess, OpenThread, PROCESS_QUERY_INFORMATION, ResumeThread,
    THREAD_SUSPEND_RESUME,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    EnumWindows, GetWindowThreadProcessId, IsWindowVisible, PostMessageW, WM_CLOSE,
};

pub struct Members {
    job: OwnedHandle,
}

pub fn spawn(command: &mut Command) -> io::Result<(Child, Members)> {
    // SAFETY: both pointers may be null, and the handle is new.
    let job = unsafe { own(CreateJobObjectW(ptr::null(), ptr::null())) }?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
    let (class, size) = (JobObjectExtendedLimitInformation, mem::size_of_val(&limits) as u32);
    // SAFETY: the pointer and the size are those of the struct for this class.
    check(unsafe {
        SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
    })?;

    // It starts suspended, so that it cannot have a child before it is in the job.
    let mut first = command.creation_flags(CREATE_SUSPENDED).spawn()?;
    // SAFETY: both handles are open.
    let joined =
        check(unsafe { AssignProcessToJobObject(job.as_raw_handle(), first.as_raw_handle()) });
    joined.and_then(|()| resume(first.id())).inspect_err(|_| drop(first.kill()))?;
    Ok((first, Members { job }))
}

impl Members {
    /// Closes their windows, as a click would. Returns whether they could be asked, by that or by
    /// the Ctrl-C that the daemon got too.
    pub fn ask_to_end(&self, signal: Option<i32>) -> bool {
        let windows: Vec<_> = windows().into_iter().filter(|window| self.owns(*window)).collect();
        for window in &windows {
            // SAFETY: it takes no pointers, and only fails for a window that has gone.
            unsafe { PostMessageW(*window, WM_CLOSE, 0, 0) };
        }
        signal.is_some() || !windows.is_empty()
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }

    pub fn are_gone(&self) -> bool {
        let mut counts = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let (class, size) = (JobObjectBasicAccountingInformation, mem::size_of_val(&counts) as u32);
        let (job, counts_pointer) = (self.job.as_raw_handle(), (&raw mut counts).cast());
        // SAFETY: the pointer and the size are those of the struct for this class.
        unsafe { QueryInformationJobObject(job, class, counts_pointer, size, ptr::null_mut()) };
        counts.ActiveProcesses == 0
    }

    fn owns(&self, window: HWND) -> bool {
        let (mut id, mut is_member) = (0, 0);
        // SAFETY: the pointers are to locals, and the process's handle is new.
        unsafe {
            GetWindowThreadProcessId(window, &mut id);
            if let Ok(process) = own(OpenProcess(PROCESS_QUERY_INFORMATION, 0, id)) {
                IsProcessInJob(process.as_raw_handle(), self.job.as_raw_handle(), &mut is_member);
            }
            is_member != 0 && IsWindowVisible(window) != 0
        }
    }
}

fn windows() -> Vec<HWND> {
    unsafe extern "system" fn add(window: HWND, list: LPARAM) -> i32 {
        // SAFETY: it is the pointer given below, and nothing else uses the list meanwhile.
        unsafe { &mut *(list as *mut Vec<HWND>) }.push(window);
        1
    }
    let mut list = Vec::<HWND>::new();
    // SAFETY: the callback runs only during this call.
    unsafe { EnumWindows(Some(add), &raw mut list as LPARAM) };
    list
}

/// The standard library does not give a child's first thread, so it is looked for.
fn resume(process: u32) -> io::Result<()> {
    let mut entry =
        THREADENTRY32 { dwSize: mem::size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: both handles are new, and the pointer is to a local that states its size.
    unsafe {
        let threads = own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        check(Thread32First(threads.as_raw_handle(), &mut entry))?;
        while entry.th32OwnerProcessID != process {
            check(Thread32Next(threads.as_raw_handle(), &mut entry))?;
        }
        let thread = own(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))?;
        check((ResumeThread(thread.as_raw_handle()) != u32::MAX).into())
    }
}

/// # Safety
///
/// Nothing else may close the handle.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: it is open, and the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
