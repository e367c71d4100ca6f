//! Siphon's folder in the user's cache. What lies there is run, so nobody else may have been able to write it.
//!
//! Whoever can write to a folder can replace all that is below it. So a path is checked from the root down, one name
//! at a time, and through each link. What has passed can only be changed by this user or by root, so it is still
//! the same when the next name is looked up in it.
//!
//! Invariant: a path that this module gives has no link in it, and leads to the same folder for as long as we run.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Component, Path, PathBuf};
use std::{env, fmt, io};

use nix::unistd::{Gid, Group, Uid, User};
use rustix::io::Errno;

pub const GROUP_WRITES: u32 = 0o020;
pub const OTHERS_WRITE: u32 = 0o002;
/// In such a folder, as in `/tmp`, only its owner can remove or rename an entry.
const STICKY: u32 = 0o1000;
/// As many as Linux follows.
const MAX_LINKS: u32 = 40;

pub enum Refusal {
    /// It is missing, or cannot be made or read.
    Unavailable,
    /// Someone else could have written to this, or could replace what is in it.
    NotPrivate(PathBuf, &'static str),
}

impl From<io::Error> for Refusal {
    fn from(_: io::Error) -> Refusal {
        Refusal::Unavailable
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Refusal::Unavailable => write!(formatter, "it cannot be read"),
            Refusal::NotPrivate(path, flaw) => write!(formatter, "{} {flaw}", path.display()),
        }
    }
}

/// Where the cache should be. Nothing has been checked.
pub fn location() -> Option<PathBuf> {
    let given = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|cache| cache.is_absolute());
    let cache = given.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    cache.is_absolute().then(|| cache.join("siphon"))
}

/// The real path of a folder that is this user's alone. It is made if it is missing.
pub fn private_folder(path: &Path) -> Result<PathBuf, Refusal> {
    let folder = Walk::new(true)?.follow(PathBuf::new(), path)?;
    check_private(&folder, &fs::symlink_metadata(&folder)?)?;
    Ok(folder)
}

/// Opens a file in a [`private_folder`], if it is this user's alone too.
pub fn open_private(path: &Path, options: &mut OpenOptions) -> Result<File, Refusal> {
    // Opening a named pipe would wait for ever.
    let file = options.mode(0o600).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)?;
    let metadata = file.metadata()?;
    check_private(path, &metadata)?;
    if metadata.is_file() { Ok(file) } else { Err(Refusal::Unavailable) }
}

/// Checks that only this user or root can add or replace files in a folder that an installer has made.
pub fn check_installed(path: &Path) -> Result<(), Refusal> {
    Walk::new(false)?.follow(PathBuf::new(), path).map(drop)
}

pub fn is_own(metadata: &Metadata) -> bool {
    metadata.uid() == Uid::effective().as_raw()
}

fn check_private(path: &Path, metadata: &Metadata) -> Result<(), Refusal> {
    if !is_own(metadata) {
        Err(foreign(path))
    } else if metadata.mode() & (GROUP_WRITES | OTHERS_WRITE) != 0 {
        Err(writable(path))
    } else {
        Ok(())
    }
}

fn foreign(path: &Path) -> Refusal {
    Refusal::NotPrivate(path.into(), "belongs to another user")
}

fn writable(path: &Path) -> Refusal {
    Refusal::NotPrivate(path.into(), "can be written by other users")
}

struct Walk {
    makes_folders: bool,
    /// The owner of `/`. In a container, root may appear under another number.
    administrator: u32,
    links: u32,
}

impl Walk {
    fn new(makes_folders: bool) -> io::Result<Walk> {
        Ok(Walk { makes_folders, administrator: fs::metadata("/")?.uid(), links: 0 })
    }

    /// Goes along a path from a folder that has been checked, and gives the real path of where it ends.
    fn follow(&mut self, mut place: PathBuf, path: &Path) -> Result<PathBuf, Refusal> {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = place.pop(),
                name => place = self.enter(place, name)?,
            }
        }
        Ok(place)
    }

    fn enter(&mut self, folder: PathBuf, name: Component) -> Result<PathBuf, Refusal> {
        let path = folder.join(name);
        let metadata = self.examine(&path)?;
        if !is_own(&metadata) && ![0, self.administrator].contains(&metadata.uid()) {
            return Err(foreign(&path));
        }
        if metadata.is_symlink() {
            self.links += 1;
            if self.links > MAX_LINKS {
                return Err(Refusal::Unavailable);
            }
            return self.follow(folder, &fs::read_link(path)?);
        }
        let mode = metadata.mode();
        let is_shared =
            mode & OTHERS_WRITE != 0 || mode & GROUP_WRITES != 0 && !has_personal_group(&path, &metadata);
        let protects_entries = mode & STICKY != 0;
        if is_shared && !protects_entries { Err(writable(&path)) } else { Ok(path) }
    }

    fn examine(&self, path: &Path) -> io::Result<Metadata> {
        match fs::symlink_metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && self.makes_folders => {
                // Another run may be making it too. What counts is what is there afterwards.
                let _ = DirBuilder::new().mode(0o700).create(path);
                fs::symlink_metadata(path)
            }
            outcome => outcome,
        }
    }
}

/// Debian and Fedora give each user a group of the same name, and let that group write to new folders.
fn has_personal_group(path: &Path, metadata: &Metadata) -> bool {
    let user = User::from_uid(Uid::effective());
    let group = Group::from_gid(Gid::from_raw(metadata.gid()));
    let (Ok(Some(user)), Ok(Some(group))) = (user, group) else { return false };
    // With an access control list, the group's bits stand for everyone on the list.
    let list = rustix::fs::lgetxattr(path, "system.posix_acl_access", &mut [0u8; 0][..]);
    !user.uid.is_root()
        && group.gid == user.gid
        && group.name == user.name
        && group.mem.iter().all(|member| *member == user.name)
        && matches!(list, Err(Errno::NODATA | Errno::NOTSUP))
}
