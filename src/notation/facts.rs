//! What can be told about a result without working out its odds.

use num_integer::Integer;

use super::ratio::Ratio;
use super::syntax::{Binary, Count, Dice, Op};
use crate::rules::{Pass, Score};

/// Facts about every outcome of an operand. `None` claims nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    /// Its only outcome.
    pub(super) constant: Option<Ratio>,
    /// Each outcome is a whole multiple of this.
    unit: Option<Ratio>,
    /// No outcome is below this.
    floor: Option<Ratio>,
}

impl Facts {
    /// The shape of the last operand in `ops`.
    pub(super) fn of(ops: &[Op]) -> Facts {
        let mut stack = Vec::new();
        for op in ops {
            let operands = stack.split_off(stack.len() - op.operand_count());
            stack.push(Facts::after(op, &operands));
        }
        stack.pop().unwrap_or_default()
    }

    pub(super) fn after(op: &Op, operands: &[Facts]) -> Facts {
        match (op, operands) {
            (&Op::Number(number), _) => Facts::only(number.into()),
            (&Op::Decimal(ratio), _) => Facts::only(ratio),
            (Op::Pooled(_), _) => Facts::only(0.into()),
            (Op::Dice(dice), _) => Facts::whole(lowest_total(dice)),
            (Op::Pool { .. }, &[rest]) => rest.combined(Binary::Add, Facts::whole(None)),
            (Op::Group { passes, .. }, _) if passes.iter().any(Pass::counts) => Facts::whole(None),
            (Op::Group { passes, .. }, _) => {
                let zero = Facts::only(0.into());
                let (mut unit, mut floor) = (zero.unit, zero.floor);
                for entry in operands {
                    unit = common_unit(unit, entry.unit);
                    floor = floor.filter(|_| entry.is_never_negative());
                }
                if passes.iter().any(|pass| matches!(pass, Pass::Score(_))) {
                    (unit, floor) = (common_unit(unit, Some(1.into())), None);
                }
                Facts::varying(unit, floor)
            }
            (Op::Negate, &[operand]) => Facts::only(0.into()).combined(Binary::Subtract, operand),
            (Op::Abs, &[operand]) => match operand.constant.and_then(|it| it.abs().ok()) {
                Some(constant) => Facts::only(constant),
                None => Facts::varying(operand.unit, Some(0.into())),
            },
            (&Op::Round(rounding), &[operand]) => match operand.constant {
                Some(constant) => Facts::only(constant.rounded(rounding).into()),
                None => Facts::whole(operand.floor.map(|floor| floor.rounded(rounding))),
            },
            (&Op::Binary(operator), &[left, right]) => left.combined(operator, right),
            _ => Facts::whole(None),
        }
    }

    pub(super) fn is_whole(self) -> bool {
        self.unit.and_then(Ratio::whole).is_some()
    }

    pub(super) fn is_never_negative(self) -> bool {
        self.floor.is_some_and(|floor| floor >= 0.into())
    }

    fn only(outcome: Ratio) -> Facts {
        Facts {
            constant: Some(outcome),
            unit: Some(outcome),
            floor: Some(outcome),
        }
    }

    fn varying(unit: Option<Ratio>, floor: Option<Ratio>) -> Facts {
        Facts {
            constant: None,
            unit,
            floor,
        }
    }

    fn whole(floor: Option<i64>) -> Facts {
        Facts::varying(Some(1.into()), floor.map(Ratio::from))
    }

    fn combined(self, operator: Binary, other: Facts) -> Facts {
        let apply = |a: Option<Ratio>, b: Option<Ratio>| a?.combined(operator, b?).ok();
        if let Some(constant) = apply(self.constant, other.constant) {
            return Facts::only(constant);
        }
        let unit = match operator {
            Binary::Multiply => apply(self.unit, other.unit),
            Binary::Divide => apply(self.unit, other.constant),
            Binary::FloorDivide | Binary::Compare(_) => Some(1.into()),
            _ => common_unit(self.unit, other.unit),
        };
        let floor = match operator {
            Binary::Add | Binary::Min | Binary::Max => apply(self.floor, other.floor),
            Binary::Subtract => apply(self.floor, other.constant),
            Binary::Compare(_) => Some(0.into()),
            _ => (self.is_never_negative() && other.is_never_negative()).then(|| 0.into()),
        };
        Facts::varying(unit, floor)
    }
}

/// A number that divides both.
fn common_unit(a: Option<Ratio>, b: Option<Ratio>) -> Option<Ratio> {
    let ((a, b), (c, d)) = (a?.parts(), b?.parts());
    Ratio::new((a * d).gcd(&(c * b)), b * d).ok()
}

/// A bound under the total of a term, if it cannot be negative.
fn lowest_total(dice: &Dice) -> Option<i64> {
    let lowest = dice.faces.ends().map_or(1, |(lowest, _)| lowest);
    let can_be_negative = |pass: &Pass| match *pass {
        Pass::Score(Score::Failure(..)) => true,
        Pass::Score(Score::Max { bound, .. }) => bound < 0,
        Pass::Explode(ref explosion) => explosion.penetrates && lowest == 0,
        _ => false,
    };
    if lowest < 0 || dice.passes.iter().any(can_be_negative) {
        return None;
    }
    match dice.count {
        Count::Fixed(count) if dice.is_unscored() => lowest.checked_mul(count.cast_signed()),
        _ => Some(0),
    }
}
