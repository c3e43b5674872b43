export { NotFound as default } from "../shell/Shell";
