//! ConfigMaps and Secrets.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use serde::de::IgnoredAny;

use super::shared::*;
use super::vocabulary::*;

const MAX_BYTES: usize = 1 << 20;
const KEYS: &[Demand] = &[Keys(CONFIG_KEY)];
const TOTAL_SIZE: &str = "the values may total 1 MiB";
const ACCOUNT_ANNOTATION: &str = "kubernetes.io/service-account.name";

pub const RULES: &[TypeRules] = &[
    rules(
        &["core.ConfigMap"],
        &[
            field("data", KEYS),
            field("binaryData", &[Keys(CONFIG_KEY), Check("no key may also be in `data`", keys_differ)]),
            object(&[Check(TOTAL_SIZE, |cx, map| total_size(cx, map, "data", "binaryData"))]),
        ],
    ),
    rules(
        &["core.Secret"],
        &[
            field("data", KEYS),
            field("stringData", KEYS),
            object(&[Check(TOTAL_SIZE, |cx, secret| total_size(cx, secret, "stringData", "data"))]),
            field("type", &[DefaultsTo("Opaque")]),
            typed(&["kubernetes.io/tls"], &[Check("needs the keys `tls.crt` and `tls.key`", tls)]),
            typed(
                &["kubernetes.io/dockerconfigjson"],
                &[Check("needs JSON under `.dockerconfigjson`", |cx, at| json(cx, at, ".dockerconfigjson"))],
            ),
            typed(
                &["kubernetes.io/dockercfg"],
                &[Check("needs JSON under `.dockercfg`", |cx, at| json(cx, at, ".dockercfg"))],
            ),
            typed(
                &["kubernetes.io/basic-auth"],
                &[Check("needs the key `username` or `password`", basic_auth)],
            ),
            typed(&["kubernetes.io/ssh-auth"], &[Check("needs the key `ssh-privatekey`", ssh_auth)]),
            typed(
                &["kubernetes.io/service-account-token"],
                &[Check("needs the annotation `kubernetes.io/service-account.name`", account_token)],
            ),
        ],
    ),
];

const fn typed(secret_type: &'static [&'static str], demands: &'static [Demand]) -> Clause {
    field("type", demands).when("type", secret_type)
}

fn keys_differ(cx: &mut Context, binary: Node) {
    let plain = binary.parent().into_iter().flat_map(|map| entries_at(map, "data"));
    for_each_repeat(
        plain.chain(binary.entries()),
        |entry| Some(entry.key()),
        |entry, first| {
            let message = format!("the key {} is also in `data`; keep one", quoted(entry.key()));
            cx.error(Rule::DuplicateItem, key_of(entry), message).related(key_of(first), "also set here");
        },
    );
}

fn total_size(cx: &mut Context, object: Node, plain: &str, encoded: &str) {
    let written = |field| entries_at(object, field).map(|entry| entry.text().len()).sum::<usize>();
    if written(plain) + written(encoded) <= MAX_BYTES {
        return;
    }
    let replaced: FxHashSet<_> = entries_at(object, plain).map(Node::key).collect();
    let kept = entries_at(object, encoded).filter(|entry| !replaced.contains(entry.key()));
    let decoded = kept.filter_map(|entry| decode_base64(entry.text())).map(|bytes| bytes.len());
    let total = written(plain) + decoded.sum::<usize>();
    let entries = entries_at(object, plain).chain(entries_at(object, encoded));
    if let Some(largest) = entries.max_by_key(|entry| entry.text().len()).filter(|_| total > MAX_BYTES) {
        let message =
            format!("the values total {total} bytes and the limit is 1 MiB; this one is the largest");
        cx.error(Rule::WrongSize, key_of(largest), message);
    }
}

/// A Secret's entry, given its `type` field. `stringData` overrides `data`.
fn entry<'d>(secret_type: Node<'d>, key: &str) -> Option<Node<'d>> {
    let secret = secret_type.parent()?;
    ["stringData", "data"].into_iter().find_map(|field| secret.get(field)?.entry(key))
}

/// `None` for a value that is at fault in some other way.
fn content(entry: Node<'_>) -> Option<Cow<'_, [u8]>> {
    let text = if entry.is_null() { "" } else { entry.as_str()? };
    match entry.parent()?.key() {
        "data" => decode_base64(text).map(Cow::Owned),
        _ => Some(text.as_bytes().into()),
    }
}

fn report_lack(cx: &mut Context, secret_type: Node, wanted: &str) {
    let Some(secret) = secret_type.parent() else { return };
    let mut holders = ["data", "stringData"].into_iter().filter_map(|field| secret.entry(field));
    if cx.is_decodable(secret) && holders.clone().all(|holder| cx.is_sound(holder)) {
        let message = format!("a {} Secret needs the key {wanted}", shown(secret_type));
        let at = holders.next().map_or(secret_type.into(), key_of);
        cx.error(Rule::MissingField, at, message).related(secret_type, "the type is set here");
    }
}

fn tls(cx: &mut Context, secret_type: Node) {
    let parts = [("tls.crt", "CERTIFICATE", "certificate"), ("tls.key", "PRIVATE KEY", "private key")];
    let lacking = parts.map(|(key, ..)| key).into_iter().filter(|key| entry(secret_type, key).is_none());
    if lacking.clone().next().is_some() {
        return report_lack(cx, secret_type, &all_of(lacking));
    }
    for (key, tag, noun) in parts {
        let Some(entry) = entry(secret_type, key) else { continue };
        let has_block = |bytes: Cow<[u8]>| {
            pem::parse_many(bytes).is_ok_and(|blocks| blocks.iter().any(|block| block.tag().ends_with(tag)))
        };
        if content(entry).is_some_and(|bytes| !has_block(bytes)) {
            cx.warning(Rule::SuspiciousValue, key_of(entry), format!("`{key}` holds no {noun} in PEM form"));
        }
    }
}

fn json(cx: &mut Context, secret_type: Node, key: &str) {
    let Some(entry) = entry(secret_type, key) else { return report_lack(cx, secret_type, &quoted(key)) };
    let is_object = |bytes: Cow<[u8]>| {
        let text = String::from_utf8_lossy(&bytes);
        serde_json::from_str::<IgnoredAny>(&text).is_ok() && text.trim_start().starts_with(['{', 'n'])
    };
    if content(entry).is_some_and(|bytes| !is_object(bytes)) {
        cx.error(Rule::InvalidValue, key_of(entry), format!("`{key}` must hold a JSON object"));
    }
}

fn basic_auth(cx: &mut Context, secret_type: Node) {
    if entry(secret_type, "username").or(entry(secret_type, "password")).is_none() {
        report_lack(cx, secret_type, "`username` or `password`");
    }
}

fn ssh_auth(cx: &mut Context, secret_type: Node) {
    match entry(secret_type, "ssh-privatekey") {
        None => report_lack(cx, secret_type, "`ssh-privatekey`"),
        Some(key) if content(key).is_some_and(|bytes| bytes.is_empty()) => {
            cx.error(Rule::MissingField, key_of(key), "`ssh-privatekey` cannot be empty");
        }
        Some(_) => {}
    }
}

fn account_token(cx: &mut Context, secret_type: Node) {
    let Some(secret) = secret_type.parent() else { return };
    let name = annotation(secret, ACCOUNT_ANNOTATION);
    if name.is_none_or(|name| name.is_null() || name.as_str() == Some("")) {
        let at = name.or(secret.at("metadata.annotations")).or(secret.get("metadata")).unwrap_or(secret_type);
        let message =
            format!("a token Secret needs its account's name in the annotation `{ACCOUNT_ANNOTATION}`");
        cx.error(Rule::MissingField, key_of(at), message).related(secret_type, "the type is set here");
    }
}
