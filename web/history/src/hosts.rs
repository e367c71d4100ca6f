//! Where a method runs as a part of other code.
//!
//! The hottest small methods often have no code of their own: once they are inlined, nothing counts their calls.

use std::cmp::Reverse;

use crate::History;

/// Only the latest are looked at, so that no log takes time by the square of its length.
const MAX_HOSTS: usize = 200;

/// A compilation that has inlined a method, or has put an intrinsic in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Host {
    pub compilation: usize,
    pub is_intrinsic: bool,
    /// Whether it has been neither invalidated nor replaced.
    pub is_in_use: bool,
}

impl History {
    /// Those in use come first, and among them the higher tiers.
    pub fn hosts(&self, method: usize) -> Vec<Host> {
        let own = &self.methods[method];
        let mut hosts = Vec::<Host>::new();
        for &(compilation, position) in
            self.taken_in.get(&own.name).into_iter().flatten().rev().take(MAX_HOSTS)
        {
            let code = &self.compilations[compilation];
            let call = &code.decisions[position];
            let is_new = hosts.last().is_none_or(|last| last.compilation != compilation);
            if is_new && code.method != method && call.is_about(&own.name, &own.descriptor) {
                hosts.push(Host {
                    compilation,
                    is_intrinsic: call.is_intrinsic,
                    is_in_use: self.is_in_use(compilation),
                });
            }
        }
        let tiers = self.description.as_ref().map_or(&[][..], |vm| &vm.tiers);
        let rank =
            |host: &Host| tiers.iter().position(|tier| tier.name == self.compilations[host.compilation].tier);
        hosts.sort_by_key(|host| Reverse((host.is_in_use, rank(host))));
        hosts
    }

    fn is_in_use(&self, index: usize) -> bool {
        let code = &self.compilations[index];
        let mut latest = self.methods[code.method].compilations.iter().rev().take(MAX_HOSTS);
        let serving = latest.find(|&&other| {
            let other = &self.compilations[other];
            other.is_installed && other.entry == code.entry && other.invalidation.is_none()
        });
        serving == Some(&index)
    }
}
