use crate::support::{pod, report};

#[test]
fn a_misspelt_field_gives_one_message() {
    assert_eq!(
        report(&pod("contianers:\n- {name: a, image: b}")),
        "5 error[unknown-field] «contianers» unknown field `contianers`; did you mean `containers`?"
    );
}
