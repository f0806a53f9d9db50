//! Dynamic resource allocation. Before 1.31 the group had another design under some of the same names.

use super::shared::*;
use super::vocabulary::*;
use super::volume_sources::BARE_METADATA;

const DRIVER: &[Demand] = &[Required, Is(CSI_DRIVER_NAME)];
const LABEL: &[Demand] = &[Required, Is(DNS_LABEL)];
const FEW: &[Demand] = &[MaxItems(32)];
const NODES: &[&str] = &["nodeName", "nodeSelector", "allNodes"];

pub const RULES: &[TypeRules] = &[
    rules(&["resource.DeviceClassSpec"], &[field("selectors", FEW), field("config", FEW)]),
    rules(&["resource.DeviceSelector"], &[pointer("cel", &[Required])]),
    rules(
        &["resource.DeviceClassConfiguration", "resource.DeviceClaimConfiguration"],
        &[pointer("opaque", &[Required])],
    ),
    rules(
        &["resource.OpaqueDeviceConfiguration"],
        &[field("driver", DRIVER), pointer("parameters", &[Required, JSON_OBJECT])],
    ),
    rules(&["resource.ResourceClaimTemplateSpec"], &[field("metadata", BARE_METADATA)]),
    rules(
        &["resource.DeviceClaim"],
        &[
            field("requests", &[MaxItems(32), UniqueBy(&["name"])]),
            field("constraints", FEW),
            field("config", FEW),
            object(&[Check("", request_references)]),
        ],
    ),
    rules(
        &["resource.DeviceConstraint", "resource.DeviceClaimConfiguration"],
        &[field("requests", &[MaxItems(32), Unique, Note("each names a request, or `request/alternative`")])],
    ),
    rules(
        &["resource.DeviceConstraint"],
        &[
            object(&[AtLeastOneOf(&["matchAttribute", "distinctAttribute"])]),
            pointer("matchAttribute", &[Is(FULL_ATTRIBUTE)]),
            pointer("distinctAttribute", &[Is(FULL_ATTRIBUTE)]).when("matchAttribute", &[""]),
        ],
    ),
    rules(
        &["resource.DeviceRequest"],
        &[
            field("name", LABEL),
            field("firstAvailable", &[Gated("DRAPrioritizedList")]).before(34),
            field("firstAvailable", &[MaxItems(8), UniqueBy(&["name"])]),
        ],
    ),
    rules(
        &["resource.v1.DeviceRequest", "resource.v1beta2.DeviceRequest"],
        &[object(&[ExactlyOneOf(&["exactly", "firstAvailable"])])],
    ),
    rules(
        &["resource.v1beta1.DeviceRequest"],
        &[object(&[ExactlyOneOf(&["deviceClassName", "firstAvailable"])])],
    ),
    rules(&["resource.DeviceSubRequest"], &[field("name", LABEL)]),
    rules(
        &["resource.ExactDeviceRequest", "resource.DeviceSubRequest"],
        &[field("deviceClassName", &[Required])],
    ),
    rules(
        &["resource.ExactDeviceRequest", "resource.DeviceSubRequest", "resource.v1beta1.DeviceRequest"],
        &[
            field("deviceClassName", &[Is(DNS_SUBDOMAIN)]),
            field("selectors", FEW),
            field("allocationMode", &[DefaultsTo("ExactCount"), OneOf(&["ExactCount", "All"])]),
            field("count", &[Forbidden("")]).when("allocationMode", &["All"]),
            field("count", &[DefaultsTo("1"), AtLeast(1)]),
            field("adminAccess", &[Check("needs a label on the namespace", admin_access)]),
        ],
    ),
    rules(
        &["resource.DeviceToleration"],
        &[
            field("key", &[Is(QUALIFIED_NAME)]),
            field("operator", &[DefaultsTo("Equal"), OneOf(&["Equal", "Exists"])]),
            field("value", &[Forbidden("")]).when("operator", &["Exists"]),
            field("value", &[Is(LABEL_VALUE)]),
            field("effect", &[OneOf(&["NoSchedule", "NoExecute"])]).before(35),
            field("effect", &[OneOf(&["None", "NoSchedule", "NoExecute"])]).since(35),
        ],
    ),
    rules(&["resource.ResourceSlice"], &[pointer("spec", &[Required]).since(31)]),
    rules(
        &["resource.ResourceSliceSpec"],
        &[
            field("driver", DRIVER),
            pointer("pool", &[Required]),
            object(&[ExactlyOneOf(NODES)]).since(34).before(36),
            object(&[ExactlyOneOf(&["nodeName", "nodeSelector", "allNodes", "perDeviceNodeSelection"])])
                .since(36),
            field("nodeName", &[Is(DNS_SUBDOMAIN)]),
            field("nodeSelector.nodeSelectorTerms", &[MaxItems(1)]),
            field("devices", &[MaxItems(128), UniqueBy(&["name"])]),
            field("sharedCounters", &[Gated("DRAPartitionableDevices")]).before(36),
            field("perDeviceNodeSelection", &[Gated("DRAPartitionableDevices")]).before(36),
        ],
    ),
    rules(
        &["resource.v1.ResourceSliceSpec", "resource.v1beta2.ResourceSliceSpec"],
        &[pointer("nodeName", &[NOT_EMPTY]), pointer("allNodes", &[Check("`true`, or left out", not_false)])],
    ),
    rules(
        &["resource.ResourcePool"],
        &[
            field("name", &[Required, Is(POOL)]),
            field("generation", &[NOT_NEGATIVE]),
            field("resourceSliceCount", &[Required, AtLeast(1)]),
        ],
    ),
    rules(&["resource.Device"], &[field("name", LABEL)]),
    rules(
        &["resource.Device", "resource.BasicDevice"],
        &[
            field("attributes", &[Keys(ATTRIBUTE), Each(&[Check("exactly one value", one_value)])]),
            field("capacity", &[Keys(ATTRIBUTE)]),
            object(&[Check("at most 32 attributes and capacities together", few_attributes)]),
            pointer("nodeSelector", &[Gated("DRAPartitionableDevices")]).before(36),
        ],
    ),
    rules(
        &["resource.DeviceAttribute"],
        &[pointer("string", &[MaxLength(64)]), pointer("version", &[MaxLength(64), Is(VERSION)])],
    ),
];

const POOL: Format = name("DNS names joined by `/`, at most 253 characters", |text| {
    text.split('/').try_for_each(|part| in_part("a part", (DNS_SUBDOMAIN.check)(part)))?;
    at_most(text, 253)
});
const ATTRIBUTE: Format =
    name("at most 32 letters, digits and `_`, after an optional domain and `/`", attribute);
const FULL_ATTRIBUTE: Format = name("a domain and a name, such as `gpu.example.com/model`", |text| {
    demand(text.contains('/'), || "needs a domain, as in `gpu.example.com/model`".into())?;
    attribute(text)
});
const VERSION: Format = form("a semantic version such as `1.2.3`", |text| {
    demand(semver::Version::parse(text).is_ok(), || "is not a semantic version such as `1.2.3`".into())
});

fn attribute(text: &str) -> Result<(), String> {
    let identifier = |text| (IDENTIFIER.check)(text).and_then(|()| at_most(text, 32));
    match text.split_once('/') {
        None => identifier(text),
        // The server has no branch for more than one slash.
        Some((_, rest)) if rest.contains('/') => Ok(()),
        Some((domain, rest)) => {
            in_part("a domain", (CSI_DRIVER_NAME.check)(domain))?;
            in_part("a part after `/`", identifier(rest))
        }
    }
}

fn request_references(cx: &mut Context, claim: Node) {
    let Some(requests) = claim.get("requests").or(Some(claim)).filter(|&list| cx.is_sound(list)) else {
        return;
    };
    let mut known = Seen::default();
    for request in requests.items() {
        known.insert((request.string("name"), None), ());
        for alternative in request.list("firstAvailable") {
            known.insert((request.string("name"), Some(alternative.string("name"))), ());
        }
    }
    let users = claim.list("constraints").chain(claim.list("config"));
    for name in users.flat_map(|user| user.list("requests")) {
        let key = name
            .text()
            .split_once('/')
            .map_or((name.text(), None), |(request, inner)| (request, Some(inner)));
        if known.get(key).is_none() {
            let names = requests.items().take(32).map(|request| request.string("name"));
            let names = if requests.items().len() == 0 { "none".into() } else { all_of(names) };
            cx.error(
                Rule::MissingReference,
                name,
                format!("no request is named {}; this claim has {names}", shown(name)),
            );
        }
    }
}

fn admin_access(cx: &mut Context, flag: Node) {
    let message =
        "this is refused unless the namespace has the label `resource.kubernetes.io/admin-access: \"true\"`";
    cx.warning(Rule::ClusterDependent, flag, message);
}

fn not_false(cx: &mut Context, flag: Node) {
    if flag.as_bool() == Some(false) {
        cx.error(Rule::UnsupportedValue, flag, "this cannot be `false`; leave it out");
    }
}

fn few_attributes(cx: &mut Context, device: Node) {
    let count = entries_at(device, "attributes").chain(entries_at(device, "capacity")).count();
    if count > 32 {
        cx.error(
            Rule::WrongSize,
            device,
            format!("this has {count} attributes and capacities; the limit is 32"),
        );
    }
}

/// Unlike elsewhere, an empty string counts as a value.
fn one_value(cx: &mut Context, attribute: Node) {
    let mut values = attribute.entries().filter(|value| !value.is_null());
    match (values.next(), values.next()) {
        (None, _) => {
            cx.error(
                Rule::MissingField,
                attribute,
                "one of `string`, `int`, `bool` or `version` is required",
            );
        }
        (Some(first), Some(second)) => {
            report_conflict(cx, key_of(second), first, "an attribute has one value; keep one")
        }
        _ => {}
    }
}
