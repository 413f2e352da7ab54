//! Gets an owner's write through where our fields get it denied. Each object is judged by itself.
//!
//! Validation comes after the webhook, so only the owner hears of a denial. What admission sees is a second write on
//! top of the same stored version, which means that the first was not stored.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use crate::api::meta::Key;

/// For how many writes the fields are withheld before they are tried again. One rescue may be a coincidence, as when
/// the first write was invalid, so it changes nothing for the next.
const SPARED_WRITES: [u32; 3] = [0, 16, 32];
/// An owner that seldom writes gets its cells back after this long, which doubles with each rescue.
const FIRST_TERM: Duration = Duration::from_secs(120);
const LONGEST_TERM: Duration = Duration::from_secs(3600);

/// What admission does with our fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Treatment {
    Add,
    /// For a policy that denies their presence.
    Remove,
    /// For a policy that denies a change to them.
    Keep,
}

#[derive(Default)]
pub struct Denials(BTreeMap<Key, Object>);

#[derive(Default)]
struct Object {
    /// The last changing write, until a newer version is seen.
    offer: Option<Offer>,
    rescue: Option<Rescue>,
}

#[derive(Clone, Copy)]
struct Offer {
    /// The stored version that it was on top of, and how many writes were before it on that version.
    version: u64,
    earlier: usize,
    treatment: Treatment,
    at: Instant,
}

/// What last got a write through.
#[derive(Clone, Copy)]
struct Rescue {
    treatment: Treatment,
    count: usize,
    spared_writes: u32,
    until: Instant,
}

impl Denials {
    /// When a write was last offered on top of `version`, if no newer version has been seen since.
    pub fn last_offer(&self, key: &Key, version: u64) -> Option<Instant> {
        self.0.get(key)?.offer.filter(|offer| offer.version == version).map(|offer| offer.at)
    }

    pub fn treatment(&self, key: &Key, version: u64, now: Instant) -> Treatment {
        let Some(object) = self.0.get(key) else { return Treatment::Add };
        let remedy = object.rescue.map_or(Treatment::Remove, |rescue| rescue.treatment);
        let other = if remedy == Treatment::Remove { Treatment::Keep } else { Treatment::Remove };
        let is_spared = object.rescue.is_some_and(|rescue| rescue.spared_writes > 0 && now < rescue.until);
        let order = if is_spared { [remedy, other, Treatment::Add] } else { [Treatment::Add, remedy, other] };
        order[object.writes_on(version) % order.len()]
    }

    /// Notes a write that changes the object. One that changes nothing is never stored, and so proves nothing.
    pub fn offered(&mut self, key: &Key, version: u64, treatment: Treatment, now: Instant) {
        let object = self.0.entry(key.clone()).or_default();
        if object.offer.is_none_or(|offer| offer.version <= version) {
            object.offer = Some(Offer { version, earlier: object.writes_on(version), treatment, at: now });
        }
    }

    /// Takes in a stored version. Returns whether writes have passed only without our fields, twice or more in a row.
    pub fn stored(&mut self, key: &Key, version: u64, has_fields: bool, now: Instant) -> bool {
        let Some(object) = self.0.get_mut(key) else { return false };
        let Some(offer) = object.offer.take_if(|offer| offer.version < version) else { return false };
        // An earlier write that was only slow has been stored after all.
        let was_overtaken = offer.treatment == Treatment::Remove && has_fields;
        let is_fine =
            if offer.treatment == Treatment::Add { has_fields } else { was_overtaken && object.rescue.is_none() };
        if is_fine {
            self.0.remove(key);
            return false;
        }
        // Another replica has let a write through that was denied here.
        let treatment = if offer.treatment == Treatment::Add { Treatment::Remove } else { offer.treatment };
        if (offer.earlier == 0 && offer.treatment != Treatment::Add) || was_overtaken {
            if let Some(rescue) = &mut object.rescue {
                rescue.spared_writes = rescue.spared_writes.saturating_sub(1);
            }
            return false;
        }
        let before = object.rescue.map_or(0, |rescue| rescue.count);
        object.rescue = Some(Rescue {
            treatment,
            count: before + 1,
            spared_writes: SPARED_WRITES[before.min(SPARED_WRITES.len() - 1)],
            until: now + (FIRST_TERM * (1 << before.min(8))).min(LONGEST_TERM),
        });
        before > 0
    }

    pub fn forget(&mut self, key: &Key) {
        self.0.remove(key);
    }

    /// Whether the fields are being withheld from some object.
    pub fn withholds(&self, now: Instant) -> bool {
        self.0.values().filter_map(|object| object.rescue).any(|rescue| rescue.count > 1 && now < rescue.until)
    }
}

impl Object {
    fn writes_on(&self, version: u64) -> usize {
        self.offer.filter(|offer| offer.version == version).map_or(0, |offer| offer.earlier + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::{Treatment::*, *};

    /// An owner makes 100 writes, a second apart, and tries each until it is stored. Gives the tries that each took.
    fn tries(replicas: usize, is_allowed: impl Fn(usize, Treatment) -> bool) -> Vec<(usize, Treatment)> {
        let mut replicas = Vec::from_iter((0..replicas).map(|_| Denials::default()));
        let (key, start, mut calls) = (Key::new("ns", "a"), Instant::now(), 0);
        let mut tries = Vec::new();
        for write in 0..100 {
            let (version, now) = (write as u64, start + Duration::from_secs(write as u64));
            for attempt in 1.. {
                calls += 1;
                let turn = calls % replicas.len();
                let treatment = replicas[turn].treatment(&key, version, now);
                replicas[turn].offered(&key, version, treatment, now);
                if is_allowed(write, treatment) {
                    tries.push((attempt, treatment));
                    replicas
                        .iter_mut()
                        .for_each(|replica| _ = replica.stored(&key, version + 1, treatment != Remove, now));
                    break;
                }
            }
        }
        tries
    }

    #[test]
    fn an_owner_gets_through_by_its_third_try_and_after_a_minute_seldom_needs_a_second() {
        for (replicas, allowed) in [(1, Remove), (2, Remove), (1, Keep)] {
            let tries = tries(replicas, |_, treatment| treatment == allowed);
            assert!(tries.iter().all(|(tries, _)| *tries <= 3), "{replicas} {allowed:?}: {tries:?}");
            let failures: usize = tries[60..].iter().map(|(tries, _)| tries - 1).sum();
            assert!(failures <= 4, "{replicas} {allowed:?}: {tries:?}");
        }
    }

    #[test]
    fn the_fields_come_back_once_the_denial_is_lifted() {
        let tries = tries(1, |write, treatment| write >= 30 || treatment == Remove);
        assert!(tries[63..].iter().all(|one| *one == (1, Add)), "{tries:?}");
    }

    #[test]
    fn one_write_that_fails_for_a_cause_of_its_own_costs_no_later_one_its_fields() {
        let tries = tries(1, |write, treatment| write != 5 || treatment != Add);
        assert_eq!(tries.iter().filter(|(_, treatment)| *treatment != Add).count(), 1);
    }

    #[test]
    fn only_the_second_rescue_is_reported() {
        let (mut denials, key, now) = (Denials::default(), Key::new("ns", "a"), Instant::now());
        let reports = [1, 2].map(|version| {
            denials.offered(&key, version, Add, now);
            denials.offered(&key, version, Remove, now);
            denials.stored(&key, version + 1, false, now)
        });
        assert_eq!(reports, [false, true]);
    }
}
