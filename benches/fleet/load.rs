//! Puts a fleet on a server. Through the API, 10,000 clusters would take a quarter of a million writes.

use base64::{Engine, prelude::BASE64_STANDARD};
use harness::Plane;
use serde_json::{Value, json};

use crate::{
    model::{Member, VARIANTS},
    probes::{await_count, for_each},
};

/// An object as the server has stored it, with its defaults and its managed fields.
struct Original {
    key: String,
    json: String,
    uid: String,
}

/// The first cluster of each variant goes through the API. The others are copies of those, written straight to etcd.
pub fn fleet(plane: &Plane, members: &[Member], objects_of: impl Fn(&Member) -> Vec<Value>) {
    let mut originals: Vec<Vec<Original>> = Vec::new();
    for member in &members[..VARIANTS] {
        originals.push(objects_of(member).iter().map(|object| create(plane, object)).collect());
    }

    let etcd = plane.etcd();
    let copy = |index: usize| {
        let (first, member) = (&members[index % VARIANTS], &members[index]);
        let mut puts = Vec::new();
        for Original { key, json, uid } in &originals[index % VARIANTS] {
            let key = key.replace(&first.name, &member.name);
            let json = json.replace(&first.name, &member.name).replace(&first.group, &member.group);
            let json = json.replace(uid, &format!("{}{index:012}", &uid[..24]));
            let put = json!({ "key": BASE64_STANDARD.encode(key), "value": BASE64_STANDARD.encode(json) });
            puts.push(json!({ "requestPut": put }));
        }
        etcd.must("POST", "/v3/kv/txn", &json!({ "success": puts }));
    };
    let last = members.len() - 1;
    for_each("creating the fleet", last - VARIANTS, |index| copy(VARIANTS + index));
    copy(last);

    // A read at this version comes from the server's cache, which takes in the objects in order.
    for object in objects_of(&members[last]) {
        let path = format!("{}?resourceVersion=0", harness::path(&object));
        await_count("filling the caches", 1, || usize::from(!plane.api.get(&path).is_null()));
    }
}

fn create(plane: &Plane, object: &Value) -> Original {
    plane.api.create(object);
    let path = harness::path(object);
    let mut stored = plane.api.must("GET", &path, &Value::Null);
    stored["metadata"].as_object_mut().expect("it has metadata").remove("resourceVersion");
    let ["", "apis", group, _, "namespaces", namespace, plural, name] = Vec::from_iter(path.split('/'))[..] else {
        panic!("{path} is not that of a custom resource in a namespace")
    };
    Original {
        key: format!("/registry/{group}/{plural}/{namespace}/{name}"),
        uid: stored["metadata"]["uid"].as_str().expect("it has a UID").to_owned(),
        json: stored.to_string(),
    }
}
