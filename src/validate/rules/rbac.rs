use super::vocabulary::*;

const RBAC: &str = "rbac.authorization.k8s.io";
const ACCOUNT: &[&str] = &["ServiceAccount"];
const NOT_WITH_URLS: &[Demand] = &[Forbidden("together with `nonResourceURLs`; write two rules")];

pub const RULES: &[TypeRules] = &[
    rules(
        &["rbac.PolicyRule"],
        &[
            field("verbs", &[Required]),
            field("apiGroups", &[Required])
                .when("nonResourceURLs", &[""])
                .because("the core group is `\"\"`"),
            field("resources", &[Required]).when("nonResourceURLs", &[""]),
            field("nonResourceURLs", &[Forbidden("in a Role; use a ClusterRole")]).only_in(&["Role"]),
            beside_urls("apiGroups"),
            beside_urls("resources"),
            beside_urls("resourceNames"),
        ],
    ),
    rules(&["rbac.AggregationRule"], &[field("clusterRoleSelectors", &[Required])]),
    rules(&["rbac.RoleBinding", "rbac.ClusterRoleBinding"], &[pointer("roleRef", &[Required])]),
    rules(
        &["rbac.RoleRef"],
        &[
            field("apiGroup", &[DefaultsTo(RBAC), OneOf(&[RBAC])]),
            field("kind", &[Required, OneOf(&["Role", "ClusterRole"])]).only_in(&["RoleBinding"]),
            field("kind", &[Required, OneOf(&["ClusterRole"])]).only_in(&["ClusterRoleBinding"]),
            field("name", &[Required, Is(PATH_SEGMENT)]),
        ],
    ),
    rules(
        &["rbac.Subject"],
        &[
            field("kind", &[Required, OneOf(&["ServiceAccount", "User", "Group"])]),
            field("name", &[Required]),
            field("name", &[Is(DNS_SUBDOMAIN)]).when("kind", ACCOUNT),
            field("namespace", &[Required]).when("kind", ACCOUNT).only_in(&["ClusterRoleBinding"]),
            field("apiGroup", &[Forbidden("")]).when("kind", ACCOUNT),
            field("apiGroup", &[DefaultsTo(RBAC), OneOf(&[RBAC])]).when("kind", &["User", "Group"]),
        ],
    ),
];

const fn beside_urls(path: &'static str) -> Clause {
    field(path, NOT_WITH_URLS).unless("nonResourceURLs", &[""]).only_in(&["ClusterRole"])
}
