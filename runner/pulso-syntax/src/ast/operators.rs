//! Operators and how tightly they bind.

use crate::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    Not,
    BitNot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitXor,
    BitOr,
    /// `??`
    Coalesce,
    Range,
    RangeInclusive,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}

impl UnaryOp {
    pub fn of(kind: Kind) -> Option<Self> {
        match kind {
            Kind::Minus => Some(Self::Negate),
            Kind::Bang => Some(Self::Not),
            Kind::Tilde => Some(Self::BitNot),
            _ => None,
        }
    }
}

impl BinaryOp {
    #[inline]
    pub fn of(kind: Kind) -> Option<Self> {
        Some(match kind {
            Kind::Star => Self::Multiply,
            Kind::Slash => Self::Divide,
            Kind::Percent => Self::Remainder,
            Kind::Plus => Self::Add,
            Kind::Minus => Self::Subtract,
            Kind::Shl => Self::ShiftLeft,
            Kind::Shr => Self::ShiftRight,
            Kind::Amp => Self::BitAnd,
            Kind::Caret => Self::BitXor,
            Kind::Pipe => Self::BitOr,
            Kind::QuestionQuestion => Self::Coalesce,
            Kind::DotDot => Self::Range,
            Kind::DotDotEq => Self::RangeInclusive,
            Kind::EqEq => Self::Equal,
            Kind::BangEq => Self::NotEqual,
            Kind::Lt => Self::Less,
            Kind::LtEq => Self::LessOrEqual,
            Kind::Gt => Self::Greater,
            Kind::GtEq => Self::GreaterOrEqual,
            Kind::AmpAmp => Self::And,
            Kind::PipePipe => Self::Or,
            _ => return None,
        })
    }

    /// Higher binds tighter.
    #[inline]
    pub fn precedence(self) -> u8 {
        match self {
            Self::Multiply | Self::Divide | Self::Remainder => 11,
            Self::Add | Self::Subtract => 10,
            Self::ShiftLeft | Self::ShiftRight => 9,
            Self::BitAnd => 8,
            Self::BitXor => 7,
            Self::BitOr => 6,
            Self::Coalesce => 5,
            Self::Range | Self::RangeInclusive => 4,
            Self::Equal | Self::NotEqual => 3,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 3,
            Self::And => 2,
            Self::Or => 1,
        }
    }

    pub fn is_comparison(self) -> bool {
        self.precedence() == Self::Equal.precedence()
    }
}
