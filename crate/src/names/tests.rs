use super::*;

const PUSH_INT: &str = "_ZNSt6vectorIiSaIiEE9push_backERKi";
const PUSH_FLOAT: &str = "_ZNSt6vectorIfSaIfEE9push_backERKf";
const SIZE_INT: &str = "_ZNKSt6vectorIiSaIiEE4sizeEv";
const SIZE_FLOAT: &str = "_ZNKSt6vectorIfSaIfEE4sizeEv";

fn labels(symbols: &[&str], least: Detail) -> Vec<String> {
    let names: Vec<String> = symbols.iter().map(|symbol| demangle(symbol).unwrap()).collect();
    shortened(&names.iter().map(String::as_str).collect::<Vec<_>>(), least)
}

#[test]
fn each_scheme_is_read() {
    for symbol in
        ["_ZN3geo4areaEi", "__ZN3geo4areaEi", "?area@geo@@YAHH@Z", "\u{1}?area@geo@@YAHH@Z"]
    {
        assert_eq!(demangle(symbol).as_deref(), Some("geo::area(int)"), "{symbol}");
    }
    assert_eq!(demangle("_ZN3geo4area17h0123456789abcdefE").as_deref(), Some("geo::area"));
    for other in ["main", "i", "_Z", "?", "_Zebra", "_Reset"] {
        assert_eq!(demangle(other), None, "{other}");
    }
}

#[test]
fn a_name_that_doubles_itself_stays_mangled() {
    let digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ".chars();
    let itanium: String = digits.map(|digit| format!("S_IS{digit}_S{digit}_E")).collect();
    assert_eq!(demangle(&format!("_Z1f1aIiE{itanium}")), None);
    let msvc: String =
        (0..9).map(|digit| format!("P6AX{}@Z", digit.to_string().repeat(9))).collect();
    assert_eq!(demangle(&format!("?f@@YAXPEAH{msvc}@Z")), None);
}

#[test]
fn a_name_shows_only_what_tells_it_apart() {
    assert_eq!(labels(&[PUSH_INT], Detail::Path), ["std::vector<…>::push_back"]);
    assert_eq!(
        labels(&[PUSH_INT, PUSH_FLOAT, "_Z3maxIiET_S0_S0_"], Detail::Path),
        [
            "std::vector<…>::push_back(int const&)",
            "std::vector<…>::push_back(float const&)",
            "max<int>"
        ]
    );
    assert_eq!(
        labels(&[SIZE_INT, SIZE_FLOAT], Detail::Parameters),
        [
            "std::vector<int, std::allocator<…> >::size() const",
            "std::vector<float, std::allocator<…> >::size() const"
        ]
    );
    assert_eq!(labels(&["_ZN1aC1Ev", "_ZN1aC2Ev"], Detail::Path), ["a::a", "a::a"]);
}

#[test]
fn operators_are_no_brackets() {
    let shift = "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc";
    assert_eq!(
        labels(&[shift], Detail::Parameters),
        ["std::operator<< <…>(std::ostream&, char const*)"]
    );
    let arrow = "_ZNKSt10unique_ptrIiSt14default_deleteIiEEptEv";
    assert_eq!(labels(&[arrow], Detail::Path), ["std::unique_ptr<…>::operator->"]);
    assert_eq!(labels(&["_ZNK4lessclEii"], Detail::Path), ["less::operator()"]);
}

#[test]
fn a_function_is_called_by_any_spelling() {
    for wanted in
        ["_ZN3geo4areaEi", "@_ZN3geo4areaEi", "geo::area", "geo::area(int)", "@geo::area( int )"]
    {
        assert!(is_called("_ZN3geo4areaEi", wanted), "{wanted}");
    }
    assert!(is_called(PUSH_INT, "std::vector<int, std::allocator<int>>::push_back"));
    assert!(is_called(PUSH_INT, "std::vector<…>::push_back(int const&)"));
    for other in ["area", "geo::area(long)", "geo"] {
        assert!(!is_called("_ZN3geo4areaEi", other), "{other}");
    }
}
