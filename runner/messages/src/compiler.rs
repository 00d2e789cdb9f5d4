//! What the compiler and the linker say.

crate::messages! {
    endless_instantiation(name) {
        pt: "`{name}` usa a si mesmo com um tipo cada vez maior, e isso nunca termina",
        en: "`{name}` uses itself with an ever larger type, which never ends",
    }
    endless_instantiation_hint() {
        pt: "no uso recursivo, passe os mesmos tipos que foram recebidos",
        en: "give the recursive use the same types that came in",
    }
    oversized_type(limit) {
        pt: "este tipo é formado por mais de {limit} outros, que é o limite",
        en: "this type is made of more than {limit} others, which is the limit",
    }
    oversized_frame(limit) {
        pt: "esta função guarda mais de {limit} valores ao mesmo tempo, que é o limite",
        en: "this function holds more than {limit} values at once, which is the limit",
    }
    oversized_hint() {
        pt: "guarde os dados em uma lista ou em um `registro`, que contam como um só valor",
        en: "keep the data in a list or a `registro`, which count as one value",
    }
    too_many_instances(limit) {
        pt: "este código genérico é usado com mais de {limit} combinações de tipos, que é o limite",
        en: "this generic code is used with more than {limit} combinations of types, which is the limit",
    }
}
