use super::vocabulary::*;

pub const RULES: &[TypeRules] = &[rules(
    &["core.ContainerPort"],
    &[
        field("name", &[Is(PORT_NAME)]),
        field("containerPort", &[Required, PORT_NUMBER]),
        field("hostPort", &[PORT_NUMBER]),
        field("protocol", &[DefaultsTo("TCP"), PROTOCOL]),
    ],
)];
