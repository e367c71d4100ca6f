//! The names of files: directories, and the walk along a path that POSIX calls pathname resolution.

use std::rc::Rc;

use siphon_jdk::os::{Errno, FileKind, Result};

use super::WORKING_DIRECTORY;
use super::node::{Contents, EXECUTE, Node, WRITE};

// Linux's limits.
const MAX_LINKS_FOLLOWED: u32 = 40;
pub const MAX_NAME_LENGTH: usize = 255;
const MAX_PATH_LENGTH: usize = 4095;

pub struct Tree {
    root: Rc<Node>,
}

/// Where a path leads. Every directory on the way exists, but the file itself may not.
pub struct Place {
    /// From the root down to the file's parent. It is empty if the file is the root.
    ancestors: Vec<Rc<Node>>,
    /// The names along the way, the file's own included.
    names: Vec<Vec<u8>>,
    pub node: Option<Rc<Node>>,
}

impl Tree {
    pub fn new() -> Tree {
        Tree { root: Node::directory(0o755) }
    }

    pub fn root(&self) -> Rc<Node> {
        self.root.clone()
    }

    /// With `follow` false, a symbolic link in the last place is itself the file.
    pub fn locate(&self, path: &[u8], follow: bool) -> Result<Place> {
        if path.is_empty() {
            return Err(Errno::NOENT);
        }
        let split = |path: &[u8]| path.rsplit(|&byte| byte == b'/').map(<[u8]>::to_vec).collect::<Vec<_>>();
        // The names still to walk, the next one last.
        let mut pending = split(path);
        if !path.starts_with(b"/") {
            pending.extend(split(WORKING_DIRECTORY.as_bytes()));
        }
        let at_root = || Place { ancestors: Vec::new(), names: Vec::new(), node: Some(self.root.clone()) };
        let mut place = at_root();
        let mut links_followed = 0;
        while let Some(name) = pending.pop() {
            if name.len() > MAX_NAME_LENGTH || path.len() > MAX_PATH_LENGTH {
                return Err(Errno::NAMETOOLONG);
            }
            let directory = place.existing()?;
            let child = directory.entries()?.borrow().get(&name).cloned();
            directory.allows(EXECUTE)?;
            match (&name[..], child.as_ref().map(|child| &child.contents)) {
                (b"" | b".", _) => {}
                (b"..", _) => {
                    place.names.pop();
                    place.node = place.ancestors.pop().or(place.node);
                }
                (_, Some(Contents::SymbolicLink(target))) if follow || !pending.is_empty() => {
                    links_followed += 1;
                    if links_followed > MAX_LINKS_FOLLOWED {
                        return Err(Errno::LOOP);
                    }
                    if target.starts_with(b"/") {
                        place = at_root();
                    }
                    pending.extend(split(target));
                }
                _ => {
                    place.ancestors.push(directory);
                    place.names.push(name);
                    place.node = child;
                }
            }
        }
        Ok(place)
    }

    pub fn find(&self, path: &[u8]) -> Result<Rc<Node>> {
        self.locate(path, true)?.existing()
    }

    /// Gives a file a name that is not taken.
    pub fn add(&self, path: &[u8], node: Rc<Node>) -> Result<()> {
        let place = self.locate(path, false)?;
        if place.node.is_some() { Err(Errno::EXIST) } else { place.set(Some(node)) }
    }

    /// Adds a file at an absolute path, with any directories that it lacks.
    pub fn add_with_parents(&self, path: &str, node: Rc<Node>) -> Result<()> {
        for (end, _) in path.match_indices('/').skip(1) {
            let parent = self.locate(&path.as_bytes()[..end], true)?;
            if parent.node.is_none() {
                parent.set(Some(Node::directory(0o755)))?;
            }
        }
        self.add(path.as_bytes(), node)
    }

    pub fn remove(&self, path: &[u8], is_directory: bool) -> Result<()> {
        let place = self.locate(path, false)?;
        check_removable(&*place.existing()?, is_directory)?;
        place.set(None)
    }

    pub fn rename(&self, from: &[u8], to: &[u8]) -> Result<()> {
        let from = self.locate(from, false)?;
        let to = self.locate(to, false)?;
        let node = from.existing()?;
        if to.ancestors.iter().any(|ancestor| Rc::ptr_eq(ancestor, &node)) {
            return Err(Errno::INVAL);
        }
        match &to.node {
            Some(replaced) if Rc::ptr_eq(replaced, &node) => return Ok(()),
            Some(replaced) => check_removable(replaced, node.kind() == FileKind::Directory)?,
            None => {}
        }
        from.writable_parent()?;
        to.set(Some(node))?;
        from.set(None)
    }
}

fn check_removable(node: &Node, as_directory: bool) -> Result<()> {
    match node.entries() {
        Ok(_) if !as_directory => Err(Errno::ISDIR),
        Ok(entries) if !entries.borrow().is_empty() => Err(Errno::NOTEMPTY),
        Err(error) if as_directory => Err(error),
        _ => Ok(()),
    }
}

pub fn make_read_only(node: &Node) {
    node.is_read_only.set(true);
    if let Ok(entries) = node.entries() {
        for child in entries.borrow().values() {
            make_read_only(child);
        }
    }
}

impl Place {
    pub fn existing(&self) -> Result<Rc<Node>> {
        self.node.clone().ok_or(Errno::NOENT)
    }

    pub fn absolute_path(&self) -> Vec<u8> {
        [b"/", &self.names.join(&b'/')[..]].concat()
    }

    /// Makes this name stand for `node`, or for nothing.
    pub fn set(&self, node: Option<Rc<Node>>) -> Result<()> {
        let (parent, name) = self.writable_parent()?;
        let mut entries = parent.entries()?.borrow_mut();
        if let Some(old) = entries.remove(name) {
            old.change_metadata(|metadata| metadata.links -= 1);
        }
        if let Some(node) = node {
            node.change_metadata(|metadata| metadata.links += 1);
            entries.insert(name.to_vec(), node);
        }
        parent.mark_modified();
        Ok(())
    }

    fn writable_parent(&self) -> Result<(&Node, &[u8])> {
        let (parent, name) = self.ancestors.last().zip(self.names.last()).ok_or(Errno::BUSY)?;
        parent.allows(WRITE)?;
        Ok((parent, name))
    }
}
