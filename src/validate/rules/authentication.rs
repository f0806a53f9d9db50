//! Certificate requests, and the reviews that ask who someone is or what they may do.

use super::shared::*;
use super::vocabulary::*;

const USAGES: &[&str] = &[
    "signing",
    "digital signature",
    "content commitment",
    "key encipherment",
    "key agreement",
    "data encipherment",
    "cert sign",
    "crl sign",
    "encipher only",
    "decipher only",
    "any",
    "server auth",
    "client auth",
    "code signing",
    "email protection",
    "s/mime",
    "ipsec end system",
    "ipsec tunnel",
    "ipsec user",
    "timestamping",
    "ocsp signing",
    "microsoft sgc",
    "netscape sgc",
];
const ATTRIBUTES: Demand = ExactlyOneOf(&["resourceAttributes", "nonResourceAttributes"]);
const LOCAL: &[&str] = &["LocalSubjectAccessReview"];

pub const RULES: &[TypeRules] = &[
    rules(
        &[
            "certificates.CertificateSigningRequest",
            "authentication.TokenReview",
            "authorization.SelfSubjectRulesReview",
        ],
        &[pointer("spec", &[Required])],
    ),
    rules(
        &["certificates.CertificateSigningRequestSpec"],
        &[
            field("request", &[Required, Check("a certificate request in PEM form, in base64", request)]),
            field("signerName", &[Is(SIGNER)]),
            pointer("expirationSeconds", &[AtLeast(600)]),
        ],
    ),
    rules(
        &["certificates.v1.CertificateSigningRequestSpec"],
        &[
            field("signerName", &[Required, Is(CURRENT_SIGNER)]),
            field("usages", &[Required, Each(&[OneOf(USAGES)]), Unique]),
        ],
    ),
    rules(&["authentication.TokenReviewSpec"], &[field("token", &[Required])]),
    rules(&["authorization.SelfSubjectRulesReviewSpec"], &[field("namespace", &[Required])]),
    rules(
        &[
            "authorization.SubjectAccessReview",
            "authorization.SelfSubjectAccessReview",
            "authorization.LocalSubjectAccessReview",
        ],
        &[
            pointer("spec", &[Required]),
            pointer("metadata", &[Check("empty, but for `namespace`", no_metadata)]),
        ],
    ),
    rules(&["authorization.SelfSubjectAccessReviewSpec"], &[object(&[ATTRIBUTES])]),
    rules(
        &["authorization.SubjectAccessReviewSpec"],
        &[
            object(&[ATTRIBUTES]),
            pointer("nonResourceAttributes", &[Forbidden("in a local review")]).only_in(LOCAL),
            pointer("resourceAttributes", &[Check("must name the review's own namespace", own_namespace)])
                .only_in(LOCAL),
        ],
    ),
    rules(&["authorization.v1.SubjectAccessReviewSpec"], &[object(&[AtLeastOneOf(&["user", "groups"])])]),
    rules(&["authorization.v1beta1.SubjectAccessReviewSpec"], &[object(&[AtLeastOneOf(&["user", "group"])])]),
    rules(
        &["authorization.FieldSelectorAttributes", "authorization.LabelSelectorAttributes"],
        &[
            // A review may use operators that this server does not know yet.
            field("requirements", &[Unchecked("")]),
            object(&[Check("exactly one of `rawSelector` and `requirements`", requirements)]).since(32),
        ],
    ),
];

const SIGNER: Format = name("a domain and a name, such as `example.com/serving`", |text| {
    let (domain, name) =
        text.split_once('/').ok_or("must be a domain and a name, such as `example.com/serving`")?;
    in_part("a domain", full_domain(domain))?;
    name.split('.').try_for_each(|part| in_part("a part after `/`", (DNS_SUBDOMAIN.check)(part)))?;
    at_most(text, 571)
});
const CURRENT_SIGNER: Format = name("not `kubernetes.io/legacy-unknown`", |text| {
    demand(text != "kubernetes.io/legacy-unknown", || {
        "cannot be asked for in `v1`; name a real signer".into()
    })
});

fn request(cx: &mut Context, request: Node) {
    let Some(bytes) = request.as_str().and_then(decode_base64) else { return };
    if !pem::parse(bytes).is_ok_and(|block| block.tag() == "CERTIFICATE REQUEST") {
        let message = "`request` must be a PEM block headed `BEGIN CERTIFICATE REQUEST`, encoded in base64";
        cx.error(Rule::InvalidValue, request, message);
    }
}

fn no_metadata(cx: &mut Context, metadata: Node) {
    // kubectl clears the version and an unwanted namespace, and the server clears the rest.
    const CLEARED: &[&str] = &[
        "namespace",
        "resourceVersion",
        "managedFields",
        "uid",
        "creationTimestamp",
        "deletionTimestamp",
        "deletionGracePeriodSeconds",
        "selfLink",
    ];
    for entry in metadata.entries().filter(|entry| !CLEARED.contains(&entry.key())) {
        if filled(metadata, entry.key()).is_some_and(|value| value.as_int() != Some(0)) {
            let message = format!("{} cannot be set, because a review is never stored", quoted(entry.key()));
            cx.error(Rule::ForbiddenField, key_of(entry), message);
        }
    }
}

fn own_namespace(cx: &mut Context, attributes: Node) {
    let own = cx.object.namespace();
    match filled(attributes, "namespace") {
        None => _ = cx.missing_because(attributes, "namespace", "in a local review"),
        Some(other) if !own.is_empty() && other.text() != own => {
            cx.error(
                Rule::ConflictingFields,
                other,
                format!("this must be the review's own namespace, {}", quoted(own)),
            );
        }
        Some(_) => {}
    }
}

fn requirements(cx: &mut Context, selector: Node) {
    match (filled(selector, "rawSelector"), filled(selector, "requirements")) {
        (Some(raw), Some(list)) => {
            report_conflict(cx, key_of(raw), list, "this cannot be set together with `requirements`")
        }
        (None, None) => _ = cx.missing_because(selector, "requirements", "unless `rawSelector` is set"),
        _ => {}
    }
    let is_label = selector.key() == "labelSelector";
    for requirement in selector.list("requirements") {
        match filled(requirement, "key") {
            Some(key) if is_label => check_format(cx, key, QUALIFIED_NAME),
            Some(_) => {}
            None => _ = cx.missing(requirement, "key"),
        }
        match (requirement.string("operator"), filled(requirement, "values")) {
            ("In" | "NotIn", None) => _ = cx.missing_because(requirement, "values", "with this operator"),
            ("Exists" | "DoesNotExist", Some(values)) => {
                cx.error(Rule::ForbiddenField, values, "`values` cannot be set with this operator");
            }
            (_, Some(values)) if is_label => {
                values.items().for_each(|value| check_format(cx, value, LABEL_VALUE))
            }
            _ => {}
        }
    }
}
