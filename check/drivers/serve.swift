

// Goes after a Swift solution, and makes it a program for `check --command`. It starts with blank
// lines because the solution may not end with one.
import Foundation

while let keyfitLine = readLine() {
    let keyfitPuzzle = try! JSONDecoder().decode([String: [[Int]]].self, from: Data(keyfitLine.utf8))
    let keyfitOpens = solution(keyfitPuzzle["key"]!, keyfitPuzzle["lock"]!)
    FileHandle.standardOutput.write(Data("\n\(keyfitOpens)\n".utf8))
}
