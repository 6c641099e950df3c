//! What a fact can be about, how that may change, and the words for when it does.

/// How the values of a subject may change.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// Not at all.
    Same,
    /// Not at all, and it is a number of bytes.
    Offset,
    /// They are a set, which stays as it is.
    Exactly,
    /// They are a set, which may shrink.
    AtMost,
    /// They are a set, which may grow.
    AtLeast,
    /// Freely, but the user is told that Rust has the old ones.
    Copied,
    /// Freely. The game reads the new ones.
    Read,
}

macro_rules! subjects {
    ($($subject:ident $rule:ident $words:literal $value_words:literal)*) => {
        /// What a fact is about. The variant's name is its key in the text of the facts.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Subject { $(#[doc = $words] $subject,)* }

        impl Subject {
            pub(super) fn from_key(key: &str) -> Option<Self> {
                match key { $(stringify!($subject) => Some(Self::$subject),)* _ => None }
            }

            /// Its rule, and the words for it and for one of its values. Each `{}` in them is a
            /// column of the fact. The words are only for messages, and are never compared.
            pub(super) fn parts(self) -> (Rule, &'static str, &'static str) {
                match self { $(Self::$subject => (Rule::$rule, $words, $value_words),)* }
            }
        }
    };
}

// Each rule allows whatever still runs on the game's layouts: a shader may stop declaring a
// resource, but not start to.
subjects! {
    Setting Same "the setting `{}`" "{}"
    Fields Exactly "`{}`" "the field `{}`"
    FieldOffset Offset "`{}.{}`" "{}"
    FieldType Same "`{}.{}`" "{}"
    StructSize Same "the size of `{}`" "{}"
    Resources AtMost "the shader" "`{}` (group {}, binding {})"
    ResourceType Same "`{}` (group {}, binding {})" "{}"
    ResourceStages AtMost "`{}` (group {}, binding {})" "the {} stage"
    Immediates AtMost "the shader" "`{}` (immediates)"
    ImmediatesType Same "`{}` (immediates)" "{}"
    ImmediatesStages AtMost "`{}` (immediates)" "the {} stage"
    RequiredOverrides AtMost "the shader" "the override `{}`, with no default"
    Override Same "the override `{}`" "{} with the key `{}`"
    Constant Copied "the constant `{}`" "{}"
    EntryPoints AtLeast "the shader" "the {} entry point `{}`"
    VertexInputs AtMost "the {} entry point `{}`" "the {} input `{}`: {}"
    ColorOutputs Exactly "the {} entry point `{}`" "an output of {}"
    WorkgroupOverrides Same "the workgroup overrides of the {} entry point `{}`" "{} = `{}`"
    WorkgroupSize Same "the workgroup size of the {} entry point `{}`" "{} x {} x {}"
    Symbol Same "the {} name of the {} entry point `{}`" "{}"
    Slots AtMost "the {}" "the slot of `{}` ({}): {} {} in space {}{}"
    EntrySlots AtMost "the {} of the {} entry point `{}`" "the slot of `{}` ({}): {} {} in space {}{}"
    Needs Copied "what the {} needs" "{}"
    EntryNeeds Copied "what the {} of the {} entry point `{}` needs" "{}"
    Shapes AtMost "the shader" "{}, in the variants with {}"
    UsedGroups Read "the groups that the {} entry point `{}` uses" "{}"
    LaterWgpu Read "the oldest wgpu that takes the shader" "{}, for {}"
    KeptResources AtLeast "the shader" "`{}` (group {}, binding {})"
    Features AtMost "the shader" "a need for {}"
    VaryingsRead AtMost "the {} entry point `{}`" "a varying of {}"
    VaryingsWritten AtLeast "the {} entry point `{}`" "a varying of {}"
}
