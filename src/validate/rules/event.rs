//! Events, which have one model under two sets of field names.

use super::shared::*;
use super::vocabulary::*;

const SHORT_TEXT: &[Demand] = &[Required, MaxLength(128)];
const CONTROLLER: &[Demand] = &[Required, Is(QUALIFIED_NAME)];
const OLD_FIELD: &[Demand] = &[Forbidden("in a new Event")];
const SAME_NAMESPACE: &str = "must be in the namespace of the object that it is about";

pub const RULES: &[TypeRules] = &[
    rules(
        &["core.Event", "events.Event"],
        &[timed("reportingInstance", SHORT_TEXT), timed("action", SHORT_TEXT), timed("reason", SHORT_TEXT)],
    ),
    rules(
        &["core.Event"],
        &[
            timed("reportingComponent", CONTROLLER),
            timed("message", &[MaxLength(1024)]),
            object(&[Check(SAME_NAMESPACE, |cx, event| namespace(cx, event, "involvedObject"))]),
        ],
    ),
    rules(
        &["events.Event"],
        &[
            timed("reportingController", CONTROLLER),
            timed("note", &[MaxLength(1024)]),
            object(&[Check(SAME_NAMESPACE, |cx, event| namespace(cx, event, "regarding"))]),
        ],
    ),
    rules(
        &["events.v1.Event"],
        &[
            field("eventTime", &[Required]),
            field("type", &[Required, OneOf(&["Normal", "Warning"])]),
            field("deprecatedCount", OLD_FIELD),
            field("deprecatedFirstTimestamp", OLD_FIELD),
            field("deprecatedLastTimestamp", OLD_FIELD),
            field("deprecatedSource.component", OLD_FIELD),
            field("deprecatedSource.host", OLD_FIELD),
        ],
    ),
    rules(
        &["events.v1.EventSeries"],
        &[field("count", &[Required, AtLeast(2)]), field("lastObservedTime", &[Required])],
    ),
];

/// An Event with an `eventTime` is of the newer, stricter sort.
const fn timed(path: &'static str, demands: &'static [Demand]) -> Clause {
    field(path, demands).unless("eventTime", &[""])
}

/// An Event that names no namespace lands wherever kubectl is pointed, so nothing can be said of it.
fn namespace(cx: &mut Context, event: Node, subject_field: &str) {
    let Some(own) = filled(event, "metadata.namespace").filter(|&own| cx.is_sound(own)) else { return };
    let is_timed = filled(event, "eventTime").is_some();
    match event.get(subject_field).and_then(|subject| filled(subject, "namespace")) {
        Some(theirs) if !is_timed && theirs.text() != own.text() => {
            let message = format!("this must be the Event's own namespace, {}", shown(own));
            cx.error(Rule::ConflictingFields, theirs, message).related(own, "set here");
        }
        None if own.text() != "default" && !(is_timed && own.text() == "kube-system") => {
            let message = format!("an Event outside `default` needs `{subject_field}.namespace`");
            cx.error(Rule::MissingField, event.get(subject_field).unwrap_or(own), message);
        }
        _ => {}
    }
}
